"""What `compare` returns: a verdict and a table when printed, and plain data from `to_dict()`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inductive_bias.analysis.comparison import Difference
from inductive_bias.analysis.entries import Entry
from inductive_bias.cards import score_words, wording
from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.cards.terminal.standings import entry_values, suite_values
from inductive_bias.cards.terminal.text_tables import grid
from inductive_bias.metrics.intervals import Interval

_PAIR_INTERVALS = {
    "seeds": "A pair's interval is over seeds.",
    "rates": "With one seed, a pair's interval is over its rates. Add --seeds to narrow it.",
    None: "With one seed and one rate, a pair has no interval. Add --seeds to the runs.",
}


def _row(
    name: str, a: float, b: float, interval: Interval | None, marks: Sequence[str] = ("", "")
) -> list[str]:
    span = score_words.interval_words(interval, "+z.3f")
    return [wording.plain(name), f"{marks[0]}{a:.3f}", f"{marks[1]}{b:.3f}", f"{a - b:+z.3f}", span]


def _run_words(side: str, name: str, entry: Entry) -> str:
    facts = [
        wording.method_words(entry.study.adaptation),
        wording.counted(len(entry.seeds), "seed"),
    ]
    errors = [f"t-only error {score_words.t_only_words(entry)}", *score_words.failure_words(entry)]
    return " · ".join([f"{side}: {wording.plain(name)}", *facts, *errors])


@dataclass(frozen=True, repr=False)
class ComparisonResult:
    _found: Difference
    _typed: tuple[str, str]
    figure: Path

    @property
    def difference(self) -> float:
        """A's score less B's."""
        return self._found.value

    @property
    def interval(self) -> Interval:
        return self._found.interval

    @property
    def better(self) -> str | None:
        """A or B as it was typed, or `None` where the interval holds zero."""
        better = self._found.better
        return None if better is None else self._typed[better is self._found.b]

    def to_dict(self) -> JsonObject:
        found = self._found
        return as_json(
            {
                "format_version": JSON_FORMAT_VERSION,
                "difference": self.difference,
                "interval": self.interval,
                "better": self.better,
                "verdict": score_words.verdict(found),
                **suite_values(found.suite),
                "protocol": found.a.study.protocol,
                "rates": found.a.grid.rates,
                "superseded": found.a.study.superseded,
                "a": entry_values(found.a, found.names[0]),
                "b": entry_values(found.b, found.names[1]),
                "pairs": [pair._asdict() for pair in found.pairs],
                "pair_intervals_over": found.pair_intervals_over,
                "figure": str(self.figure),
            }
        )

    def __repr__(self) -> str:
        found = self._found
        rows = [["pair", "A", "B", "A - B", "95% interval"]]
        for pair, *both in zip(found.pairs, found.a.study.pairs, found.b.study.pairs, strict=True):
            marks = list(map(score_words.failure_marks, both))
            rows.append(_row(pair.pair, pair.a, pair.b, pair.interval, marks))
        failed = any(map(score_words.failure_words, (found.a, found.b)))
        rows.append(_row("score", found.a.score, found.b.score, found.interval))
        return "\n".join(
            [
                score_words.verdict(found),
                "",
                *map(_run_words, "AB", found.names, (found.a, found.b)),
                "",
                *grid(rows),
                "",
                f"Each figure is {found.a.measure.name}. {score_words.F_MEANING}",
                *[score_words.MARKS_MEANING] * failed,
                _PAIR_INTERVALS[found.pair_intervals_over],
                f"Figure: {self.figure}",
            ]
        )
