"""A pair: a target feature t, a spurious feature s, and a source of rows for each region."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.rows import Region, Row

ALL_REGIONS = tuple(Region)
WITHOUT_T_ONLY = (Region.BOTH, Region.NEITHER, Region.S_ONLY)

RowSource = Callable[[Region, Dice], Iterator[Row]]
Detector = Callable[[str], bool]


class Sizes(NamedTuple):
    """Numbers of rows. `test` is for each region."""

    train: int = 2000
    validation: int = 500
    test: int = 500
    probe: int = 2000


class NecessaryCue(NamedTuple):
    """Surface cues that the definition of t itself makes informative.

    `control` takes the stated cause out of a sentence, or returns None to leave the sentence out.
    The cues must be at chance on what remains, so that the reason cannot hide another fault.
    """

    cues: tuple[str, ...]
    reason: str
    control: Callable[[str], str | None]


@dataclass(frozen=True, eq=False, repr=False)
class Pair:
    name: str
    """Such as "sva/lexical", or "custom/<file's stem>" for a user's own."""
    version: str
    """Changes whenever the rows would."""
    target_description: str
    spurious_description: str
    source: RowSource
    """Yields a region's rows in random order. It may repeat itself, and it may end."""
    has_target: Detector | None
    has_spurious: Detector | None
    """These two read the text alone. A table has neither."""
    why_no_t_only: str | None = None
    sizes: Sizes = Sizes()  # noqa: RUF009 (a tuple)
    stated_sizes: tuple[str, ...] = ()
    """The fields of `sizes` that its author set, which outrank a preset's."""
    necessary_cue: NecessaryCue | None = None
    target_on_the_surface: str | None = None
    """t as a combination of surface features, for reading what boosted trees found."""
    supply: Mapping[Region, int] | None = None
    """The rows that a table has. A grammar's are not counted."""
    check_when_drawn: bool = False
    """Refuse any row that the detectors disagree with. Built-in rows are pinned by hash instead."""

    @property
    def dataset(self) -> str:
        return self.name.partition("/")[0]

    @property
    def short_name(self) -> str:
        """The start of the pair's config names, such as "hard_length"."""
        return self.name.partition("/")[2]

    @property
    def regions(self) -> tuple[Region, ...]:
        return WITHOUT_T_ONLY if self.why_no_t_only else ALL_REGIONS

    def disagreement(self, row: Row) -> str | None:
        """Why the row's text does not belong in its region, or None if it does."""
        for feature, detector, expected in (
            ("t", self.has_target, row.region.target),
            ("s", self.has_spurious, row.region.spurious),
        ):
            try:
                if detector is not None and bool(detector(row.sentence)) != expected:
                    verdict = "does not hold" if expected else "holds"
                    return f"{row.sentence!r} is a {row.region} row, but {feature} {verdict}"
            except UnreadableSentence as error:
                return f"{row.sentence!r} is faulty apart from t and s: {error}"
        return None

    def __repr__(self) -> str:
        return f"Pair({self.name!r}, version={self.version!r})"


class UnreadableSentence(ValueError):
    """A detector met a sentence that is wrong in some way other than the feature it looks for."""


def endless(write: Callable[[Dice, Region], str]) -> RowSource:
    """The source that calls a grammar for one sentence after another."""

    def source(region: Region, dice: Dice) -> Iterator[Row]:
        label = int(region.target)
        while True:
            yield Row(write(dice, region), label, region)

    return source
