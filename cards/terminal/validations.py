"""What `validate` returns: a table when printed, and plain data from `to_dict()`."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from inductive_bias.cards import wording
from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.cards.terminal.text_tables import grid
from inductive_bias.datasets_scripts.checks.results import (
    FEWEST_CONSTRUCTIONS,
    MAX_ACCURACY,
    SECOND_TEXT_ALONE,
    STRICTER_LIMITS,
    Check,
    CueCheck,
    NewSplitValidation,
    PairValidation,
    RuleCheck,
)

_WIDTH = 100
_LEGEND = (
    "Whole numbers count faults. A percentage is the held-out accuracy of logistic regression on a "
    f"surface cue, with s held fixed. Chance is 50%. The limit is {MAX_ACCURACY:.0%}, and "
    f"{max(STRICTER_LIMITS.values()):.0%} for {', '.join(STRICTER_LIMITS)}. Neighbours, positions "
    "and distances are those of function words."
)
_ALONE_LEGEND = " The second text alone is read by boosted trees."
_NEW_LEGEND = (
    "Each row of test_new needs a word that training never shows. Coverage needs "
    f"{FEWEST_CONSTRUCTIONS} constructions, each in every region. The best one-line rule, and "
    f"boosted trees fitted on the training rows, must score under {MAX_ACCURACY:.0%} on it."
)
_TREE_LEGEND = (
    "Boosted trees see the features of every cue, and can combine them. t is such a combination, "
    "so on the training constructions they fail no pair. They lean most on:"
)
_OWN_TARGET = "If those features are not parts of t, a model can pass without t: change the rows."


class ValidationResults(list[PairValidation]):
    """One entry a pair."""

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self)

    def to_dict(self) -> JsonObject:
        pairs = [{**asdict(result), "passed": result.passed} for result in self]
        found = {"format_version": JSON_FORMAT_VERSION, "passed": self.passed, "pairs": pairs}
        return as_json(found)

    def __repr__(self) -> str:
        if not self:
            return "No pairs."
        new = {result.pair: result.test_new for result in self if result.test_new}
        alone = any(cue.name == SECOND_TEXT_ALONE for result in self for cue in result.cues)
        notes = [
            _LEGEND + _ALONE_LEGEND * alone,
            *([_NEW_LEGEND] if new else []),
            *_trees(self),
            *(note for result in self for note in _faults(result)),
            *(note for pair, found in new.items() for note in _new_faults(pair, found)),
        ]
        return "\n".join(
            [
                *grid(_counts(self)),
                "",
                *grid(_accuracies(self)),
                "",
                *([*grid(_new_splits(new)), ""] if new else []),
                *map(_wrapped, notes),
                f"{sum(result.passed for result in self)} of {len(self)} pairs pass.",
            ]
        )


def _wrapped(note: str) -> str:
    indent = note[: len(note) - len(note.lstrip())]
    text = wording.plain(note.lstrip())
    return textwrap.fill(text, _WIDTH, initial_indent=indent, subsequent_indent=f"{indent}  ")


def _counts(results: Sequence[PairValidation]) -> list[list[str]]:
    rows = [["pair", "rows", *(check.name for check in results[0].checks), "result"]]
    for result in results:
        faults = map(_fault_count, result.checks)
        verdict = "ok" if result.passed else "FAILED"
        rows.append([result.pair, f"{result.rows_checked:,}", *faults, verdict])
    return rows


def _fault_count(check: Check) -> str:
    return "-" if check.faults is None else str(check.faults)


def _new_splits(results: Mapping[str, NewSplitValidation]) -> list[list[str]]:
    checks = [check.name for check in next(iter(results.values())).checks]
    trees = list(dict.fromkeys(tree.name for found in results.values() for tree in found.trees))
    rows = [["test_new of", "rows", "constructions", *checks, "best rule", *trees]]
    for pair, found in results.items():
        sizes = f"{found.rows_checked:,}", str(len(found.constructions))
        scores = (_best([tree for tree in found.trees if tree.name == name]) for name in trees)
        rows.append([pair, *sizes, *map(_fault_count, found.checks), _best(found.rules), *scores])
    return rows


def _best(rules: Sequence[RuleCheck]) -> str:
    best = max(rules, key=lambda rule: rule.accuracy, default=None)
    return f"{best.accuracy:.1%}{'' if best.passed else '!'}" if best else "-"


def _accuracies(results: Sequence[PairValidation]) -> list[list[str]]:
    names = list(dict.fromkeys(cue.name for result in results for cue in result.cues))
    # Each heading takes two lines, so that the table fits a terminal.
    headings = [name.rpartition(" ") for name in ("pair", *names, "boosted trees")]
    rows = [[first for first, _, _ in headings], [last for _, _, last in headings]]
    for result in results:
        cells = (_worst([cue for cue in result.cues if cue.name == name]) for name in names)
        rows.append([result.pair, *cells, f"{result.tree.accuracy:.1%}" if result.tree else "-"])
    return rows


def _worst(contrasts: Sequence[CueCheck]) -> str:
    scored = [(cue.accuracy, cue) for cue in contrasts if cue.accuracy is not None]
    if not scored:
        return "-"
    accuracy, cue = max(scored, key=lambda one: (not one[1].passed, abs(one[0] - 0.5)))
    return f"{accuracy:.1%}{'!' if not cue.passed else '*' if cue.reason else ''}"


def _trees(results: Sequence[PairValidation]) -> Iterator[str]:
    by_target: dict[str | None, list[str]] = {}
    for result in results:
        if (tree := result.tree) and tree.strongest:
            line = f"  {result.pair}: {', '.join(tree.strongest)}"
            by_target.setdefault(tree.target_on_the_surface, []).append(line)
    if by_target:
        yield _TREE_LEGEND
    for target, lines in by_target.items():
        yield from lines
        yield f"    t itself is {target}." if target else f"    {_OWN_TARGET}"


def _faults(result: PairValidation) -> Iterator[str]:
    for check in result.checks:
        if not check.passed:
            yield f"! {result.pair}, {check.name}: {check.example}"
    doubtful = []
    for cue in result.cues:
        if cue.accuracy is None:
            continue
        found = f"{result.pair}, {cue.name}, {cue.contrast}: {cue.accuracy:.1%}"
        if cue.control_accuracy is not None:
            yield f"{'*' if cue.passed else '!'} {found}; control {cue.control_accuracy:.1%}"
        elif not cue.passed:
            cause = f"It leans most on {', '.join(cue.strongest)}."
            if cue.accuracy < 0.5:
                cause = "Rows with a near twin of the other label do this."
            yield f"! {found} on {cue.held_out_rows:,} rows. {cause}"
        elif max(cue.accuracy, 1 - cue.accuracy) > cue.limit:
            doubtful.append(cue)
    if doubtful:
        names = ", ".join(dict.fromkeys(cue.name for cue in doubtful))
        rows = max(cue.held_out_rows for cue in doubtful)
        yield f"? {result.pair}, {names}: off chance, but {rows:,} rows cannot tell that from luck."
    for reason in dict.fromkeys(cue.reason for cue in result.cues if cue.reason):
        yield f"  {reason}"


def _new_faults(pair: str, found: NewSplitValidation) -> Iterator[str]:
    for check in found.checks:
        if not check.passed:
            yield f"! {pair}, test_new, {check.name}: {check.example}"
    for rule in (*found.rules, *found.trees):
        score = f"{pair}, test_new, {rule.name}: {rule.accuracy:.1%}"
        if not rule.passed:
            cause = f" They lean most on {', '.join(rule.strongest)}." if rule.strongest else ""
            yield f"! {score}.{cause} Add rows on which that goes wrong."
        elif rule.accuracy >= MAX_ACCURACY:
            yield f"? {score}, but {found.rows_checked:,} rows cannot tell that from luck."
