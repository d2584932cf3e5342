"""What an audit found. These classes are what `ib audit --json` prints."""

from dataclasses import dataclass

from inductive_bias.auditing.evidence import (
    CueFinding,
    ErrorTest,
    Estimate,
    Finding,
    ModelSummary,
    TextAlone,
)
from inductive_bias.errors import InputError
from inductive_bias.rows import Region

_S_ONLY, _T_ONLY = "the s-only error", "the t-only error"
_MEANINGS = {
    _S_ONLY: " (s-only rows have the cue but not the class that it points to)",
    _T_ONLY: " (t-only rows have the class that the cue points to, but not the cue)",
}
_FEWEST_ROWS_TO_CLEAR = 50


@dataclass(frozen=True)
class DataSummary:
    source: str
    text_columns: tuple[str, ...]
    label_column: str
    rows: int
    """The rows that were used. With `dropped`, they add up to the table's."""
    dropped: dict[str, int]
    """By cause: `no_text` or `no_label`."""
    duplicates: int
    classes: dict[str, int]
    near_duplicates: int
    """Distinct rows that the statistical tests leave out, as copies of a row that they use."""


@dataclass(frozen=True)
class Search:
    rows: int
    candidates_tested: int


@dataclass(frozen=True)
class Extractability:
    rows: int
    """In each of the two probing sets. Guessing costs one bit a row."""
    mdl_spurious: float
    mdl_target: float
    relative_extractability: float


@dataclass(frozen=True)
class Run:
    """One training set, fine-tuned on once for each seed."""

    train: dict[Region, int]
    rate: float
    finding: Finding
    """About the s-only rows, on which counterexamples act."""
    errors: dict[Region, Estimate]
    """On held-out rows. Empty if training diverged."""
    s_only_excess: Estimate | None
    """The s-only error less the error on `neither` rows, which have the same label."""
    t_only_excess: Estimate | None
    """The t-only error less the error on `both` rows, which have the same label."""

    @property
    def rows(self) -> int:
        return sum(self.train.values())


@dataclass(frozen=True)
class Bracket:
    """Adding `more_than` s-only rows is too few, and adding `at_most` is enough."""

    more_than: int
    at_most: int | None
    """`None` when no rate that was tried was shown to be enough."""
    rate_too_low: float
    rate_enough: float | None


@dataclass(frozen=True)
class Measurement:
    model: str
    protocol: str
    seeds: tuple[int, ...]
    test: dict[Region, int]
    truncated_rows: int
    extractability: Extractability | None
    present: Run
    """With the regions in the same proportions as in the user's data."""
    sweep: tuple[Run, ...]


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    text: str = ""
    """The narrator in `cards/audits` fills it in."""
    counterexamples: Bracket | None = None


@dataclass(frozen=True, kw_only=True)
class Audit:
    """`shortcut` and the fields up to `verdict` are about one of the `findings`.

    t is the class that this shortcut s points to. Without findings there are no regions.
    """

    data: DataSummary
    search: Search | None
    shortcut: str | None = None
    points_to: str | None = None
    regions: dict[Region, int] | None = None
    examples: dict[Region, tuple[str, ...]] | None = None
    s_only_rate: float | None = None
    measurement: Measurement | None = None
    verdict: Verdict
    findings: tuple[CueFinding, ...] = ()
    """The gravest first."""
    test: DataSummary | None = None
    model: ModelSummary | None = None
    accuracy: float | None = None
    texts_alone: tuple[TextAlone, ...] = ()

    def failure(self, limit: float) -> str | None:
        """Why this audit fails a check, or `None` if it passes. A check that was not made fails.

        Each cue needs a verdict, but for one that the search found and that holds in the second
        sample, or that the model cannot see.
        """
        for found in self.findings:
            if not any(link and link.rows for link in (found.link, found.test_link)):
                raise InputError(
                    f"No row has the shortcut {found.shortcut}, so there is nothing to check. "
                    "Check its spelling; `ib audit FILE --counts-only` lists a table's cues."
                )
        if self.model is None or self.verdict.finding is Finding.DID_NOT_LEARN:
            return f"the audit reached no verdict ({self.verdict.finding.words})"
        if not self.findings and self.search and self.search.rows < _FEWEST_ROWS_TO_CLEAR:
            return f"{self.search.rows} distinct rows are too few for the search to find a cue"
        undecided = None
        for found in self.findings:
            swept = self.measurement if found.shortcut == self.shortcut else None
            if found.found_in and (found.is_fair or found.verdict is Finding.NOT_MEASURED):
                continue
            if not found.verdict.decided:
                undecided = undecided or found
            elif swept or not found.found_in or found.verdict is Finding.RELIES:
                for what, share in _checked_shares(found, swept).items():
                    if share > limit:
                        meaning = _MEANINGS.get(what, "")
                        return (
                            f"{what} is {share:.4g}, above {limit:g}, for {found.shortcut}{meaning}"
                        )
        if undecided:
            return (
                f"the audit reached no verdict ({undecided.verdict.words}) on {undecided.shortcut}"
            )
        return None


def _errors_to_check(test: Run | ErrorTest) -> dict[str, float]:
    """A class can be hard anyway, so its misses count only where the cue matters to them."""
    shares = {_S_ONLY: test.errors[Region.S_ONLY].value} if test.s_only_excess else {}
    if test.t_only_excess and test.t_only_excess.low > 0:
        shares[_T_ONLY] = test.errors[Region.T_ONLY].value
    return shares


def _checked_shares(found: CueFinding, swept: Measurement | None) -> dict[str, float]:
    if swept and swept.present.finding.decided:
        return _errors_to_check(swept.present)
    shares = _errors_to_check(found.errors) if found.errors else {}
    if found.edits:
        for edit, effect in (
            ("putting in", found.edits.put_in),
            ("taking out", found.edits.taken_out),
        ):
            if effect and effect.excess.low > 0:
                shares[f"the share of answers turned by {edit} the cue"] = effect.excess.value
            if effect and effect.excess_move.low > 0:
                shares[f"the move of the probability on {edit} the cue"] = effect.excess_move.value
    return shares
