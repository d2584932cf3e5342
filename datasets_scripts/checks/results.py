"""What the checks found, and the limits that they apply."""

from collections.abc import Iterable
from dataclasses import dataclass

MAX_ACCURACY = 0.57
FEWEST_CONSTRUCTIONS = 3
SECOND_TEXT_ALONE = "second text alone"
# These cues have few features, and a sound pair holds them closer to chance.
STRICTER_LIMITS = dict.fromkeys(("length", "first word", "last word", "bag of words"), 0.55)


@dataclass(frozen=True)
class Check:
    """A count of faults, which must be zero."""

    name: str
    faults: int | None
    """None if the check does not apply, as to a table, which has no detectors."""
    example: str | None = None

    @classmethod
    def of(cls, name: str, faults: Iterable[str]) -> "Check":
        found = list(dict.fromkeys(faults))
        return cls(name, len(found), found[0] if found else None)

    @property
    def passed(self) -> bool:
        return not self.faults


@dataclass(frozen=True)
class CueCheck:
    """How well a surface cue tells t on held-out rows, with s held fixed."""

    name: str
    contrast: str
    """The two regions: "both/s_only", or "t_only/neither"."""
    accuracy: float | None
    """None if there are too few rows to fit a classifier."""
    held_out_rows: int
    passed: bool
    reason: str | None = None
    """Why the cue is informative by necessity, if it is."""
    control_accuracy: float | None = None
    """Then: its accuracy with that cause taken out, which must be at chance."""
    limit: float = MAX_ACCURACY
    strongest: tuple[str, ...] = ()
    """If it is informative: the features that tell most."""


@dataclass(frozen=True)
class TreeCheck:
    """Boosted trees on the features of every cue. They can combine features, and t is such a
    combination, so their score fails no pair."""

    contrast: str
    accuracy: float
    held_out_rows: int
    strongest: tuple[str, ...]
    """If they are informative: the features that they lean on most."""
    target_on_the_surface: str | None
    """The combination that t itself is, to compare them with. Known for built-in pairs."""


@dataclass(frozen=True)
class RuleCheck:
    """How well a way to pass without t does on `test_new`."""

    name: str
    accuracy: float
    """The mean over regions, of those that have a counterpart with the same s."""
    passed: bool
    strongest: tuple[str, ...] = ()
    """If trees reach the limit: the features that they lean on most."""


@dataclass(frozen=True)
class NewSplitValidation:
    version: str
    rows_checked: int
    constructions: tuple[str, ...]
    checks: tuple[Check, ...]
    rules: tuple[RuleCheck, ...]
    """The pair's one-line rules."""
    trees: tuple[RuleCheck, ...]
    """Fitted on the training rows; then, if both texts are needed, on the second text alone."""

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks) and all(
            rule.passed for rule in (*self.rules, *self.trees)
        )


@dataclass(frozen=True)
class PairValidation:
    pair: str
    version: str
    rows_checked: int
    checks: tuple[Check, ...]
    cues: tuple[CueCheck, ...]
    tree: TreeCheck | None = None
    test_new: NewSplitValidation | None = None

    @property
    def passed(self) -> bool:
        return (
            all(check.passed for check in self.checks)
            and all(cue.passed for cue in self.cues)
            and (self.test_new is None or self.test_new.passed)
        )
