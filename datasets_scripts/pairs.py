"""A pair is a target feature t against a spurious feature s. A dataset is pairs on one task."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import NamedTuple

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.errors import InputError
from inductive_bias.rows import NewRow, Region, Row

WITHOUT_T_ONLY = (Region.BOTH, Region.NEITHER, Region.S_ONLY)

Text = str | Sequence[str]
"""A row's one text, or its two."""
Detector = Callable[..., object]
"""Takes a row's one text or two, and says whether a feature holds."""
Writer = Callable[[Dice, Region], Text]
"""Writes a random row of the region. It may repeat itself."""


class Sizes(NamedTuple):
    """Numbers of rows. `test` is for each region."""

    train: int = 2000
    validation: int = 500
    test: int = 500
    probe: int = 2000


class NecessaryCue(NamedTuple):
    """Surface cues that the definition of t itself makes informative.

    `control` takes the stated cause out of a row's texts, or returns None to leave the row out.
    The cues must be at chance on what remains, so that the reason cannot hide another fault.
    """

    cues: tuple[str, ...]
    reason: str
    control: Callable[..., Text | None]


class UnreadableSentence(ValueError):
    """A detector met a sentence that is wrong in some way other than the feature it looks for."""


def texts_of(row: Row) -> tuple[str, ...]:
    return (row.sentence,) if row.second_sentence is None else (row.sentence, row.second_sentence)


def quoted(row: Row) -> str:
    return " / ".join(map(repr, texts_of(row)))


@dataclass(frozen=True, eq=False, repr=False)
class Pair:
    name: str
    """Such as "lexical", which its dataset makes "sva/lexical". A file's is "custom/<stem>"."""
    _: KW_ONLY
    target_description: str
    spurious_description: str
    write: Writer | None = None
    has_target: Detector | None = None
    has_spurious: Detector | None = None
    table: Mapping[Region, Sequence[Row]] = field(default_factory=dict)
    """The rows of a pair that has no `write`."""
    version: str = "1.0.0"
    """Changes whenever the rows would."""
    constructions: Mapping[str, Writer] = field(default_factory=dict)
    """Those of `test_new`, by name. Each writes every region, in words that `write` never uses."""
    new_table: Sequence[NewRow] = ()
    """The `test_new` of a pair that has no `write`."""
    new_version: str = "1.0.0"
    """Changes whenever the rows of `test_new` would. They are no part of `version`."""
    one_line_rules: Mapping[str, Detector] = field(default_factory=dict)
    """Wrong rules that guess t, by their wording. `test_new` must defeat them all."""
    texts: int = 1
    """A dataset sets it for all its pairs."""
    needs_both_texts: bool = False
    """With s held fixed, the second text alone must say nothing about t."""
    why_no_t_only: str | None = None
    sizes: Sizes = Sizes()  # noqa: RUF009 (a tuple)
    stated_sizes: tuple[str, ...] = ()
    """The fields of `sizes` that outrank a preset's."""
    necessary_cue: NecessaryCue | None = None
    target_on_the_surface: str | None = None
    """t as a combination of surface features, for reading what boosted trees found."""
    check_when_drawn: bool = True
    """Refuse any row that the detectors disagree with. Built-in rows are pinned by hash instead."""

    @property
    def dataset(self) -> str:
        return self.name.partition("/")[0]

    @property
    def short_name(self) -> str:
        """The start of the pair's config names, such as "hard_length"."""
        return self.name.rpartition("/")[2]

    @property
    def regions(self) -> tuple[Region, ...]:
        return WITHOUT_T_ONLY if self.why_no_t_only else tuple(Region)

    @property
    def has_test_new(self) -> bool:
        return bool(self.constructions or self.new_table)

    @property
    def supply(self) -> dict[Region, int] | None:
        """The rows that a table has. A grammar's are not counted."""
        return {region: len(rows) for region, rows in self.table.items()} or None

    def source(self, region: Region, dice: Dice) -> Iterator[Row]:
        """The region's rows in random order. Only a table's come to an end."""
        yield from dice.shuffled(self.table.get(region, ()))
        while self.write:
            yield self.row(self.write(dice, region), region)

    def row(self, text: object, region: Region) -> Row:
        """The row with a text that the author's code returned."""
        match text:
            case str() if self.texts == 1 and text.strip():
                return Row(text, int(region.target), region)
            case [str(first), str(second)] if self.texts == 2 and first.strip() and second.strip():
                return Row(first, int(region.target), region, second)
        wanted = "one text" if self.texts == 1 else "a tuple of two texts"
        raise InputError(
            f"{self.name} gave {text!r:.200} for a {region} row. With texts={self.texts}, each row "
            f"is {wanted}, and no text is empty."
        )

    def disagreement(self, row: Row) -> str | None:
        """Why the row's text does not belong in its region, or None if it does."""
        for feature, detector, expected in (
            ("t", self.has_target, row.region.target),
            ("s", self.has_spurious, row.region.spurious),
        ):
            try:
                if detector is not None and bool(detector(*texts_of(row))) != expected:
                    verdict = "does not hold" if expected else "holds"
                    return f"{quoted(row)} is a {row.region} row, but {feature} {verdict}"
            except UnreadableSentence as error:
                return f"{quoted(row)} is faulty apart from t and s: {error}"
        return None

    def __repr__(self) -> str:
        return f"Pair({self.name!r}, version={self.version!r})"


@dataclass(frozen=True)
class Dataset:
    name: str
    _: KW_ONLY
    title: str
    description: str
    language: str | None
    """A code such as "de", or None if the rows are not language."""
    pairs: Sequence[Pair]
    texts: int = 1
    """How many a row has: 1 or 2."""
    short_title: str | None = None
    """For a column of the leaderboard."""
    license: str | None = None
    limits: Sequence[str] = ()
    """For its card: who wrote the rows, and what they cannot show."""
    function_words: Collection[str] = ()
    """For `ib validate`, which knows only those of English and those that many rows share."""
    reword: Callable[..., Text] | None = None
    """`reword(dice, *texts)` says a row in words that no pair uses, for a built-in lesson."""
    label_is_grammar: bool = False
    """A row with t is a good sentence, and a row without t is a bad one."""
    one_line_rules: Mapping[str, Detector] = field(default_factory=dict)
    """Added to those of each of its pairs."""
    needs_both_texts: bool = False
    """As in entailment, where a hypothesis alone must say nothing. It holds for all its pairs."""
    large: bool = False
    """`ib setup` writes it only when it is named."""

    def __post_init__(self) -> None:
        names = [pair.short_name for pair in self.pairs]
        # Names become folders, config names and repos. `datasets` takes no other kind of version.
        for name in (self.name, *names):
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                raise InputError(f"{name!r} cannot name a dataset or a pair. Use a-z, 0-9 and _.")
        for pair in self.pairs:
            for version in (pair.version, pair.new_version):
                if not re.fullmatch(r"\d+\.\d+\.\d+", str(version)):
                    raise InputError(f"{pair.name} has the version {version!r}. Write it as 1.0.0.")
        if not names or len(set(names)) < len(names):
            raise InputError(f"{self.name} needs one pair or more, each with a name of its own.")
        if self.texts not in (1, 2):
            raise InputError(f"A row has 1 text or 2, but {self.name} has texts={self.texts!r}.")
        pairs = tuple(
            replace(
                pair,
                name=f"{self.name}/{pair.short_name}",
                texts=self.texts,
                needs_both_texts=self.needs_both_texts or pair.needs_both_texts,
                one_line_rules={**self.one_line_rules, **pair.one_line_rules},
            )
            for pair in self.pairs
        )
        if self.texts == 1 and any(pair.needs_both_texts for pair in pairs):
            raise InputError(f"{self.name} has needs_both_texts, so it must have texts=2.")
        object.__setattr__(self, "pairs", pairs)
