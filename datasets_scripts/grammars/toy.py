"""The synthetic tasks: ten symbols from a vocabulary of 50,000, where s is "contains 2"."""

import zlib
from functools import partial
from itertools import pairwise

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Dataset, Detector, NecessaryCue, Pair, Sizes
from inductive_bias.rows import Region

VERSION = "1.0.0"
VOCABULARY_SIZE = 50_000
LENGTH = 10

_FILLERS = range(3, VOCABULARY_SIZE)
# The places where each target can show itself.
_SITES: dict[str, list[tuple[int, ...]]] = {
    "contains_1": [(place,) for place in range(LENGTH)],
    "prefix_duplicate": [(0, 1)],
    "adjacent_duplicate": list(pairwise(range(LENGTH))),
    "first_last": [(0, LENGTH - 1)],
}


def write(target: str, dice: Dice, region: Region, fillers: range = _FILLERS) -> str:
    symbols = dice.distinct(fillers, LENGTH)
    # The 2 avoids the site even where t fails, or its position would be a cue to t.
    site = dice.pick(_SITES[target])
    if region.target:
        symbols[site[-1]] = 1 if target == "contains_1" else symbols[site[0]]
    if region.spurious:
        symbols[dice.pick([place for place in range(LENGTH) if place not in site])] = 2
    return " ".join(map(str, symbols))


def _without_the_1(sentence: str) -> str:
    filler = str(_FILLERS[zlib.crc32(sentence.encode()) % len(_FILLERS)])
    return " ".join(filler if symbol == "1" else symbol for symbol in sentence.split())


_TARGETS: dict[str, tuple[str, Detector]] = {
    "contains_1": ("the symbol 1 occurs", lambda text: "1" in text.split()),
    "prefix_duplicate": (
        "the first two symbols are equal",
        lambda text: text.split()[0] == text.split()[1],
    ),
    "adjacent_duplicate": (
        "some two neighbours are equal",
        lambda text: any(left == right for left, right in pairwise(text.split())),
    ),
    "first_last": (
        "the first and last symbols are equal",
        lambda text: text.split()[0] == text.split()[-1],
    ),
}
_SYMBOL_CUE = NecessaryCue(
    cues=(
        *("first word", "last word", "bag of words", "word n-grams", "character n-grams"),
        *("neighbours", "positions", "distances"),
    ),
    reason="t is the presence of one symbol, which comes first in a tenth of its rows and last in "
    "another tenth. The control replaces that symbol with a random one.",
    control=_without_the_1,
)

PAIRS = tuple(
    Pair(
        target,
        version=VERSION,
        target_description=description,
        spurious_description="the symbol 2 occurs",
        write=partial(write, target),
        check_when_drawn=False,
        has_target=detector,
        has_spurious=lambda text: "2" in text.split(),
        target_on_the_surface=f"that {description}",
        sizes=Sizes(train=200_000, validation=2000, test=1000),
        necessary_cue=_SYMBOL_CUE if target == "contains_1" else None,
    )
    for target, (description, detector) in _TARGETS.items()
)
DATASET = Dataset(
    "toy",
    title="Symbol sequences",
    short_title="Symbols",
    description=f"Each row is {LENGTH} symbols from a vocabulary of {VOCABULARY_SIZE:,}.",
    language=None,
    pairs=PAIRS,
    license="apache-2.0",
    limits=(
        "The rows are random symbols from a model-written generator, not language. They suit "
        "models trained from scratch; a pre-trained tokenizer splits the symbols into pieces.",
    ),
    large=True,
)
