"""A user's own pair, from a Python file. `own_tables` reads one from a table."""

import hashlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Pair, Sizes, Text
from inductive_bias.errors import InputError
from inductive_bias.rows import Region

_FUNCTIONS = {
    "generate": "generate(rng, target, spurious)",
    "has_target": "has_target(sentence)",
    "has_spurious": "has_spurious(sentence)",
}


def load_pair(path: Path) -> Pair:
    path = path.expanduser()
    # The name goes into config names, file names and pages.
    name = "custom/" + re.sub(r"[^\w.-]", "_", path.stem)[:60]
    if path.suffix.lower() == ".py":
        return _python_pair(name, path)
    from inductive_bias.datasets_scripts.own_tables import table_pair

    return table_pair(name, path)


def _python_pair(name: str, path: Path) -> Pair:
    with _blamed_on(path):
        code = decode_source(path.read_bytes())
        module = ModuleType(f"_own_pair_{hashlib.sha256(code.encode()).hexdigest()[:16]}")
        module.__file__ = str(path.resolve())
        sys.modules[module.__name__] = module  # Dataclasses look their module up.
        exec(compile(code, str(path), "exec"), vars(module))
    missing = [call for f, call in _FUNCTIONS.items() if not callable(getattr(module, f, None))]
    if missing:
        raise InputError(f"{path} must define {' and '.join(missing)}.")

    blamed = _blamed_on(path)
    generate = blamed(module.generate)

    def write(dice: Dice, region: Region) -> Text:
        match generate(dice, region.target, region.spurious):
            case str(text) if text.strip():
                return text.strip()
            case [str(first), str(second)]:
                return first.strip(), second.strip()
            case other:
                raise InputError(
                    f"{path}: generate returned {other!r} for a {region} row. It must return a "
                    "sentence or two, or None for every t_only row if there can be none."
                )

    def samples() -> list[Text]:
        dice = Dice("sample")
        return [write(dice, region) for region in regions for _ in range(20)]

    has_t_only = any(generate(Dice(i), True, False) is not None for i in range(20))
    regions = [region for region in Region if has_t_only or region != Region.T_ONLY]
    sample = samples()
    if sample != samples():
        raise InputError(
            f"{path}: generate gives other sentences when run again with the same seed. "
            "Make every random choice with its `rng` argument, and keep no state between calls."
        )
    return Pair(
        name=name,
        # The sample is there to catch changes to word lists that the file reads.
        version=hashlib.sha256(repr((code, sample)).encode()).hexdigest()[:16],
        target_description=str(getattr(module, "TARGET", f"has_target in {path.name}")),
        spurious_description=str(getattr(module, "SPURIOUS", f"has_spurious in {path.name}")),
        write=write,
        texts=1 if isinstance(sample[0], str) else 2,
        has_target=blamed(lambda *texts: bool(module.has_target(*texts))),
        has_spurious=blamed(lambda *texts: bool(module.has_spurious(*texts))),
        why_no_t_only=None if has_t_only else f"{path.name} generates no t-only rows.",
        sizes=_sizes(path, getattr(module, "ROWS", {})),
        stated_sizes=tuple(getattr(module, "ROWS", {})),
    )


def _sizes(path: Path, rows: object) -> Sizes:
    if isinstance(rows, dict) and all(
        key in Sizes._fields and type(count) is int and count >= 2 for key, count in rows.items()
    ):
        return Sizes(**rows)
    raise InputError(
        f"{path}: ROWS must be a dict like {Sizes()._asdict()}, or a part of it, "
        f"with whole numbers of at least 2. It is {rows!r}."
    )


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Turn an error in the user's code into a message with its line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error
