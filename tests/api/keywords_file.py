"""Writes `settings/keywords.py` from the settings' declarations: run it after changing one."""

import inspect
import re
from pathlib import Path

import inductive_bias

PATH = Path(__file__).parents[2] / "src/inductive_bias/settings/keywords.py"
HEAD = '''"""Each function's keywords, for editors. tests/api/keywords_file.py writes this."""

from collections.abc import Iterable
from os import PathLike
from typing import Literal, TypedDict
'''
SWEEPS, TABLES = ("run", "probe", "predict", "intervene"), ("audit", "fix")
# Each class, after those that it extends, and the functions that it serves.
CLASSES = [
    ("_Model", "TypedDict", SWEEPS + TABLES),
    ("_Method", "TypedDict", ("run", "probe", *TABLES)),
    ("_Probe", "TypedDict", ("run", "probe", "intervene", "audit")),
    ("_Sweep", "_Model", SWEEPS),
    ("_Table", "_Model, _Method", TABLES),
    ("RunKeywords", "_Sweep, _Method, _Probe", ("run",)),
    ("ProbeKeywords", "_Sweep, _Method, _Probe", ("probe",)),
    ("PredictKeywords", "_Sweep", ("predict",)),
    ("InterveneKeywords", "_Sweep, _Probe", ("intervene",)),
    ("AuditKeywords", "_Table, _Probe", ("audit",)),
    ("FixKeywords", "_Table", ("fix",)),
]


def keywords(name):
    function = getattr(inductive_bias, name)
    written = inspect.getfullargspec(type(function)(function.__code__, {}))
    return [
        # Users add methods and probes of their own.
        f"{key}: {re.sub(r'Literal.*]', 'str', p.annotation, count=1)}"
        if key in ("method", "probe")
        else f"{key}: {p.annotation}".replace("'", '"')
        for key, p in inspect.signature(function).parameters.items()
        if key not in (*written.args, *written.kwonlyargs, written.varkw)
    ]


def source():
    left, text = {name: keywords(name) for name in SWEEPS + TABLES}, HEAD
    for name, bases, served in CLASSES:
        shared = [line for line in left[served[0]] if all(line in left[f] for f in served)]
        left |= {f: [line for line in left[f] if line not in shared] for f in served}
        text += f"\n\nclass {name}({bases}, total=False):\n" + "".join(f"    {x}\n" for x in shared)
    return text


if __name__ == "__main__":
    PATH.write_text(source())
