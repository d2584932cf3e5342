"""How scores, their intervals and their differences are put into words."""

from collections.abc import Iterable

from inductive_bias.analysis.comparison import Difference
from inductive_bias.analysis.entries import Entry, Grid
from inductive_bias.analysis.ranking import Table
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.cards.wording import NOT_SCORED, counted, plain, rates_words, t_only_outcome
from inductive_bias.metrics.intervals import Interval
from inductive_bias.records import Outcome, Protocol
from inductive_bias.settings.suites import Suite

F_MEANING = (
    "The rule scores 1 and the shortcut 0.667. F leaves out good rows that lack the shortcut, so "
    "a model that demands both also scores 1: only the t-only error shows that."
)
_MARKS = {Outcome.DID_NOT_FIT: "†", Outcome.DIVERGED: "‡"}
MARKS_MEANING = "† A run did not fit. ‡ A run diverged. Such an F says nothing about the shortcut."
# The leaderboard's script fills in the same two.
BETTER = "{a} is better than {b}, by {value} (95% interval {interval}) on {scope}."
LEVEL = (
    "{a} and {b} cannot be told apart: the difference is {value} (95% interval {interval}) "
    "on {scope}."
)


def failure_marks(pair: PairSummary) -> str:
    outcomes = {record.result.outcome for record in pair.finetunes}
    return "".join(mark for outcome, mark in _MARKS.items() if outcome in outcomes)


def interval_words(interval: Interval | None, spec: str = "z.3f") -> str:
    return "no interval" if interval is None else f"{interval[0]:{spec}} to {interval[1]:{spec}}"


def scope_words(suite: Suite | None, protocol: Protocol, grid: Grid) -> str:
    pairs = counted(len(grid.pairs), "pair")
    if suite:
        return f"the {suite.id} suite's {pairs}"
    rates = f"rate{'s' * (len(grid.rates) > 1)} {rates_words(grid.rates)}"
    return f"{pairs} at {rates} under the {plain(protocol.name)} protocol"


def table_scope(table: Table) -> str:
    return scope_words(table.suite, table.protocol, table.grid)


def failure_words(entry: Entry) -> list[str]:
    counts = {kind: entry.count(kind) for kind in (Outcome.DID_NOT_FIT, Outcome.DIVERGED)}
    runs = len(entry.study.finetunes)
    return [f"{count} of {runs} runs {kind.words}" for kind, count in counts.items() if count]


def t_only_words(entry: Entry) -> str:
    if (error := entry.t_only_error) is not None:
        return f"{error:.3f}"
    reasons = set(map(t_only_outcome, entry.study.rate_summaries))
    return NOT_SCORED if NOT_SCORED in reasons else min(reasons)


def failed_checks(tables: Iterable[Table], *, unfinished_too: bool = False) -> list[str]:
    return [
        plain(f"{left.name} fails the checks on {table_scope(table)}: {left.reason}.")
        for table in tables
        for left in table.unranked
        if left.failed_checks or unfinished_too
    ]


def verdict(found: Difference) -> str:
    (a, b), value, (low, high) = map(plain, found.names), found.value, found.interval
    if found.better is found.b:
        a, b, value, low, high = b, a, -value, -high, -low
    sentence, spec = (BETTER, "z.3f") if found.better else (LEVEL, "+z.3f")
    study, interval = found.a.study, interval_words((low, high), spec)
    old = ", on superseded data" * study.superseded
    scope = scope_words(found.suite, study.protocol, found.a.grid) + old
    return sentence.format(a=a, b=b, value=format(value, spec), interval=interval, scope=scope)
