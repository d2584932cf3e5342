"""How scores, their intervals and their differences are put into words."""

from collections.abc import Iterable

from inductive_bias.analysis.comparison import Difference
from inductive_bias.analysis.entries import Entry, Grid
from inductive_bias.analysis.ranking import Standing, Table, Unranked
from inductive_bias.cards.wording import counted, plain, rates_words
from inductive_bias.metrics.intervals import Interval
from inductive_bias.records import Outcome, Protocol
from inductive_bias.settings.suites import Suite


def interval_words(interval: Interval | None, spec: str = "z.3f") -> str:
    return "no interval" if interval is None else f"{interval[0]:{spec}} to {interval[1]:{spec}}"


def scope_words(suite: Suite | None, protocol: Protocol, grid: Grid) -> str:
    pairs = counted(len(grid.pairs), "pair")
    if suite:
        return f"the {suite.name} suite's {pairs}"
    rates = f"rate{'s' * (len(grid.rates) > 1)} {rates_words(grid.rates)}"
    return f"{pairs} at {rates} under the {plain(protocol.name)} protocol"


def table_scope(table: Table) -> str:
    return scope_words(table.suite, table.protocol, table.grid)


def difference_scope(found: Difference) -> str:
    old = ", on superseded data" * found.a.study.superseded
    return scope_words(found.suite, found.a.study.protocol, found.a.grid) + old


def failure_words(entry: Entry) -> list[str]:
    counts = {kind: entry.count(kind) for kind in (Outcome.DID_NOT_FIT, Outcome.DIVERGED)}
    runs = len(entry.finetunes)
    return [f"{count} of {runs} runs {kind.words}" for kind, count in counts.items() if count]


def rank_caveat(rows: Iterable[Standing]) -> str:
    """Empty unless one of these has a better rank than a model with a higher score."""
    names = ", ".join(plain(row.name) for row in rows if row.outranks_a_higher_score)
    return names and (
        f"Ranked ahead of models with higher scores: {names}. Results that vary widely are "
        "hard to beat significantly, so that rank is no sign of a better model."
    )


def unranked_words(table: Table, left: Unranked) -> str:
    return plain(f"{left.name} fails the checks on {table_scope(table)}: {left.reason}.")


def verdict(found: Difference) -> str:
    (a, b), (low, high) = map(plain, found.names), found.interval
    scope = difference_scope(found)
    if found.better is None:
        return (
            f"{a} and {b} cannot be told apart: the difference is {found.value:+z.3f} "
            f"(95% interval {interval_words(found.interval, '+z.3f')}) on {scope}."
        )
    if found.better is found.b:
        a, b, low, high = b, a, -high, -low
    return (
        f"{a} is better than {b}, by {abs(found.value):.3f} "
        f"(95% interval {interval_words((low, high))}) on {scope}."
    )
