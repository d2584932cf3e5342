"""A user's own pair, from a Python file. `own_tables` reads one from a table."""

import hashlib
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Detector, Pair, Sizes, Text, Writer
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
    has_t_only = any(generate(Dice(i), True, False) is not None for i in range(20))
    regions = [region for region in Region if has_t_only or region != Region.T_ONLY]
    write, sample = _writer(path, "generate", generate, regions)
    new = {
        name: _writer(path, f"TEST_NEW[{name!r}]", blamed(function), regions)
        for name, function in _functions(path, module, "TEST_NEW").items()
    }
    rules = _functions(path, module, "ONE_LINE_RULES")
    if rules and not new:
        raise InputError(f"{path}: ONE_LINE_RULES are scored on test_new. Define TEST_NEW too.")

    def detector(function: Detector) -> Detector:
        return blamed(lambda *texts: bool(function(*texts)))

    return Pair(
        name=name,
        # The sample is there to catch changes to word lists that the file reads.
        version=_version(code, sample),
        target_description=str(getattr(module, "TARGET", f"has_target in {path.name}")),
        spurious_description=str(getattr(module, "SPURIOUS", f"has_spurious in {path.name}")),
        write=write,
        constructions={name: writer for name, (writer, _) in new.items()},
        new_version=_version(code, [texts for _, texts in new.values()]),
        one_line_rules={name: detector(rule) for name, rule in rules.items()},
        texts=1 if isinstance(sample[0], str) else 2,
        has_target=detector(module.has_target),
        has_spurious=detector(module.has_spurious),
        why_no_t_only=None if has_t_only else f"{path.name} generates no t-only rows.",
        sizes=_sizes(path, getattr(module, "ROWS", {})),
        stated_sizes=tuple(getattr(module, "ROWS", {})),
    )


def _writer(
    path: Path, called: str, generate: Callable[..., object], regions: Sequence[Region]
) -> tuple[Writer, list[Text]]:
    """The user's function as a writer, and a sample of what it writes."""

    def write(dice: Dice, region: Region) -> Text:
        match generate(dice, region.target, region.spurious):
            case str(text) if text.strip():
                return text.strip()
            case [str(first), str(second)]:
                return first.strip(), second.strip()
            case other:
                raise InputError(
                    f"{path}: {called} returned {other!r} for a {region} row. It must return a "
                    "sentence or two. If there can be no t_only row, generate returns None for all."
                )

    def samples() -> list[Text]:
        dice = Dice("sample")
        return [write(dice, region) for region in regions for _ in range(20)]

    sample = samples()
    if sample != samples():
        raise InputError(
            f"{path}: {called} gives other sentences when run again with the same seed. "
            "Make every random choice with its `rng` argument, and keep no state between calls."
        )
    return write, sample


def _functions(path: Path, module: ModuleType, name: str) -> dict[str, Callable[..., object]]:
    found = getattr(module, name, {})
    if isinstance(found, dict) and all(
        isinstance(key, str) and key.strip() and callable(value) for key, value in found.items()
    ):
        return found
    raise InputError(
        f"{path}: {name} must be a dict from names to functions. It is {found!r:.200}."
    )


def _version(code: str, sample: object) -> str:
    return hashlib.sha256(repr((code, sample)).encode()).hexdigest()[:16]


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
