"""A finding in plain words, and what to do about it."""

from inductive_bias.auditing.evidence import CueFinding, Effect, Finding, Link, ModelSummary
from inductive_bias.auditing.verdicts.edits import moves_clearly
from inductive_bias.auditing.verdicts.regions import MIN_TEST_ROWS
from inductive_bias.rows import Region

_NOTABLE = 0.05
HOLDING = {True: "holds", False: "breaks", None: "unclear"}
COMPANY = (
    "It fails on counterexamples although editing the cue hardly moves it, so it may rely on "
    "something that comes with the cue, such as a topic."
)


def _shares(link: Link, where: str) -> str:
    if link.share_with is None:
        return f"No row {where} has it."
    others = (
        "" if link.share_without is None else f", against {link.share_without:.0%} of the others"
    )
    merged = ""
    if link.distinct_share is not None and abs(link.distinct_share - link.share_with) > _NOTABLE:
        merged = (
            " The tests count near-duplicates once, which makes that "
            f"{link.distinct_share:.0%} of {link.distinct_rows:,}."
        )
    return (
        f"Of the {link.rows:,} rows {where} that have it, {link.share_with:.0%} are "
        f"“{link.points_to}”{others}.{merged}"
    )


def headline(found: CueFinding, model: ModelSummary | None) -> str:
    cue, target = found.description, f"“{found.points_to}”"
    if model is None or found.verdict is Finding.NOT_MEASURED:
        goes = "goes" if found.link.significant else "does not clearly go"
        sentence = f"{cue[0].upper()}{cue[1:]} {goes} with the class {target}"
    elif found.verdict is Finding.RELIES:
        sentence = f"{model.name} relies on {cue} to answer {target}"
    elif found.verdict is Finding.LITTLE_RELIANCE:
        sentence = f"{model.name} relies little on {cue} to answer {target}"
    else:
        sentence = f"It is not clear whether {model.name} relies on {cue} to answer {target}"
    if sentence.startswith(("the ", "your ")):  # A model's own name keeps its case.
        sentence = sentence[0].upper() + sentence[1:]
    if found.points_to != found.link.points_to and found.link.significant:
        return f"{sentence}, though in the table it goes with “{found.link.points_to}”."
    if found.holds_in_test is None:
        return f"{sentence}."
    return f"{sentence}, and the cue {HOLDING[found.holds_in_test]} in the test sample."


def _effect(effect: Effect | None, edit: str, answers: str) -> list[str]:
    if effect is None:
        return []
    turned = (
        f"{edit} turned {effect.turned:.0%} of {effect.rows:,} {answers}, and a control edit "
        f"{effect.turned_by_control:.0%}: {effect.excess.points}."
    )
    moved = f"It moved the probability that way by {effect.excess_move.points} beyond the control."
    return [turned, moved] if moves_clearly(effect) and effect.excess.low <= 0 else [turned]


def model_evidence(found: CueFinding) -> list[str]:
    target, sentences = f"“{found.points_to}”", []
    if found.edits:
        sentences += _effect(found.edits.put_in, "Putting it in", f"other answers to {target}")
        sentences += _effect(found.edits.taken_out, "Taking it out", f"answers away from {target}")
    if (test := found.errors) is None:
        return sentences
    if test.s_only_excess:
        merged = ", with near-duplicates counted once" * (test.rows != test.distinct_rows)
        sentences.append(
            f"Of {test.rows[Region.S_ONLY]:,} rows that have it and are not {target}, the model "
            f"gave {test.errors[Region.S_ONLY].value:.0%} that class, against "
            f"{test.errors[Region.NEITHER].value:.0%} of such rows without it: "
            f"{test.s_only_excess.points}{merged}."
        )
    if found.rests_on_errors_alone:
        sentences.append(COMPANY)
    if test.t_only_excess and test.t_only_excess.low > 0 and found.verdict is Finding.RELIES:
        sentences.append(
            f"It missed {test.errors[Region.T_ONLY].value:.0%} of the {target} rows that lack it, "
            f"and {test.errors[Region.BOTH].value:.0%} of those that have it."
        )
    if found.verdict is Finding.RELIES and found.edits and found.edits.finding is not found.verdict:
        sentences.append(
            "The edits alone do not show it, so the cause may be what goes with the cue."
        )
    if found.verdict is Finding.INCONCLUSIVE and not sentences:
        sentences.append(
            f"Only {test.distinct_rows[Region.S_ONLY]:,} distinct rows have it and are not "
            f"{target}, and {test.distinct_rows[Region.NEITHER]:,} neither have it nor are; "
            f"a verdict needs {MIN_TEST_ROWS} of each."
        )
    return sentences


def evidence(found: CueFinding) -> list[str]:
    sentences = [_shares(found.link, "in the table")]
    if found.test_link:
        sentences.append(_shares(found.test_link, "in the test sample"))
    return sentences + model_evidence(found)


def badge(found: CueFinding) -> tuple[str, bool]:
    """A word or two, and whether they warn."""
    if found.is_fair:
        return "fair cue", False
    if found.verdict is Finding.LITTLE_RELIANCE:
        return "little reliance", False
    if found.holds_in_test is False:
        return ("shortcut" if found.verdict is Finding.RELIES else "breaks"), True
    if found.verdict is Finding.RELIES:
        return "relies", True
    return ("cue" if found.verdict is Finding.NOT_MEASURED else "unclear"), False


def advice(found: CueFinding, *, is_column: bool, tested: bool) -> str:
    rows = f"rows that have it and are not “{found.points_to}”"
    if is_column:
        return "Keep this column from any model, and find out why it goes with the label."
    if found.is_fair:
        return "Nothing, as far as the test sample shows. Removing a fair cue would cost accuracy."
    if found.verdict is Finding.LITTLE_RELIANCE:
        return "Nothing for this model. Check again when you retrain."
    if found.verdict is Finding.INCONCLUSIVE:
        edits = "" if found.edits else " With --classifier, most cues need no such rows."
        return f"Audit more {rows}.{edits}"
    if found.verdict is Finding.NOT_MEASURED:
        return "See whether a model relies on it, with --classifier, --predictions or --model."
    remedy = (
        f"add {rows} to the training data, or take the cue out of it, and retrain. "
        "`ib fix` tries such remedies, and checks them."
    )
    if found.holds_in_test is False:
        return f"This is a shortcut: {remedy}"
    check = "A larger test sample would tell" if tested else "--test FILE tells"
    return f"{check} whether it is fair. If it should not decide the label, {remedy}"
