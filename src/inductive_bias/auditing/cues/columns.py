"""`column:source=partner`: another column of the table, which may leak the label."""

from collections import Counter
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inductive_bias.auditing.cues.base import Cue, Proposals, Spec, quoted
from inductive_bias.auditing.cues.measures import Threshold
from inductive_bias.auditing.cues.sample import MIN_ROWS_WITH, Sample
from inductive_bias.datasets_scripts.tables.examples import Examples, Mask, incidence, mask_of
from inductive_bias.datasets_scripts.tables.labels import label_key, label_keys, listed
from inductive_bias.datasets_scripts.tables.numbers import read_numbers
from inductive_bias.datasets_scripts.tables.reader import Table
from inductive_bias.errors import InputError

MAX_SEARCHED_CELLS = 2_000_000
MAX_SEARCHED_COLUMNS = 200
_FEW_NUMBERS = 4
_MAX_VALUE_CHARACTERS = 200
_FAVOUR = 0.99
_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n", ""}


def _cuts(name: str, numbers: NDArray[np.float64]) -> dict[str, Mask]:
    masks = {}
    for cut in np.quantile(numbers[np.isfinite(numbers)], np.arange(1, 10) / 10, method="lower"):
        limit = float(f"{cut:.10g}")
        sign = ">" if np.mean(numbers > limit) <= 0.5 else "<="
        masks[f"column:{name}{sign}{limit:.10g}"] = Threshold(name, sign, limit).passes(numbers)
    return masks


def _values(name: str, cells: list[str]) -> Proposals:
    keys = label_keys([cell[: _MAX_VALUE_CHARACTERS + 1] for cell in cells])
    counts = Counter(keys).most_common()
    # Of two values, each says what the other does. The rarer one is the cue.
    usable = [key for key, count in counts[len(counts) == 2 :] if count >= MIN_ROWS_WITH]
    values = [key for key in usable if len(key) < _MAX_VALUE_CHARACTERS and label_key(key) == key]
    places = {value: [place] for place, value in enumerate(values)}
    rows = incidence([places.get(key, ()) for key in keys], len(values)).tocsc()
    return Proposals([f"column:{name}={value}" for value in values], rows, _FAVOUR)


class Column(Cue):
    FORMS = ("column:NAME", "column:NAME=VALUE", "column:NAME>3")

    def __init__(self, spec: Spec, argument: str) -> None:
        name, equals, value = argument.partition("=")
        self._argument, self._threshold = argument, Threshold.parse(argument)
        self._wanted = {label_key(value)} if equals else _YES
        held = (quoted(value) if value else "nothing") if equals else "a yes"
        if self._threshold:
            name = self._threshold.measure
            held = f"{self._threshold.words} {self._threshold.limit:g}"
        super().__init__(spec, f"{held} in the column {quoted(name)}")
        self._name, self.family = name, f"column:{name}"

    @classmethod
    def parse(cls, spec: Spec) -> Self | None:
        argument = spec.argument("column")
        return cls(spec, argument) if argument and spec.side is None else None

    @classmethod
    def propose(cls, sample: Sample) -> Iterator[Proposals]:
        table = sample.examples.table
        counts = Counter(table.columns)
        others = [n for n in counts if n and counts[n] == 1 and not set(n) & set("=<>")]
        others = [name for name in others if name not in sample.reserved]
        most = min(MAX_SEARCHED_COLUMNS, MAX_SEARCHED_CELLS // len(sample))
        if len(others) > most:
            sample.column_limit = most
        for name in others[:most]:
            cells = sample.examples.column(name)
            numbers = read_numbers(cells)
            if numbers is not None and len(set(numbers[np.isfinite(numbers)])) > _FEW_NUMBERS:
                yield Proposals.of(_cuts(name, numbers), _FAVOUR)
                if len(set(cells)) > len(cells) / MIN_ROWS_WITH:
                    continue
            yield _values(name, cells)

    def column(self, table: Table) -> str:
        """A name may itself look like a comparison, as `age>50` does."""
        return self._argument if self._threshold and self._argument in table else self._name

    def check(self, examples: Examples) -> None:
        name = self.column(examples.table)
        if examples.table.name(name) == examples.label_column:
            raise InputError("The shortcut's column is the label itself. Name another column.")
        found = Counter(label_keys(examples.column(name)))
        if self._threshold and name == self._name:
            fits = read_numbers(examples.column(name)) is not None
        elif self._wanted is _YES:
            fits = found.keys() <= _YES | _NO
        else:
            fits = bool(self._wanted & found.keys())
        if not fits:
            raise InputError(
                f"Column {name!r} holds {listed(found)}. Name the value that marks the "
                f"shortcut, as in column:{name}=VALUE."
            )

    def rows(self, examples: Examples) -> Mask:
        name = self.column(examples.table)
        if name not in examples.table:  # A second sample may lack it.
            return np.zeros(len(examples), bool)
        cells = examples.column(name)
        if not self._threshold or name != self._name:
            return mask_of(key in self._wanted for key in label_keys(cells))
        numbers = read_numbers(cells)
        if numbers is None:  # The searched rows held numbers alone.
            each = {cell: read_numbers([cell]) for cell in set(cells)}
            numbers = np.array([np.nan if (n := each[cell]) is None else n[0] for cell in cells])
        return self._threshold.passes(numbers)
