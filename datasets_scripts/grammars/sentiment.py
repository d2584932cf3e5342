"""Short reviews, whose verdict is the opinion that the writer holds now.

    My sister thought this was a dull film, but I thought it was gripping.
    I thought this was a dull film, but my sister thought it was gripping.

Every review has one word of praise and one of blame, in either order. The writer stands by one.
The other is denied, given up, or someone else's. So good and bad rows hold the same phrases, and
no verdict rests on "not bad", which may or may not be praise.

In training, the three tokens on either side of an adjective are the same whoever says it. So no
n-gram shows whose it is.
"""

import re
from collections.abc import Sequence
from functools import partial

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.grammars import sentiment_reader
from inductive_bias.datasets_scripts.grammars.task_words import (
    COMPANIONS,
    LOADED,
    NEW_REVIEWS,
    OCCASIONS,
    REVIEWS,
    TIMES,
    TOPICS,
    ReviewWords,
)
from inductive_bias.datasets_scripts.lexicon import as_sentence, words_of
from inductive_bias.datasets_scripts.pairs import Dataset, Detector, Pair
from inductive_bias.rows import Region

VERSION = "1.0.0"
MARKER = "honestly"
LONGEST_SHORT = 20


def _both_orders(own: str, other: str, joint: str) -> tuple[str, str]:
    """{own} is the adjective that the writer stands by, and {other} is its opposite."""
    return (
        f"{own} this was a {{own}} {{thing}}{joint} {other} it was {{other}}",
        f"{other} this was a {{other}} {{thing}}{joint} {own} it was {{own}}",
    )


TEMPLATES = (
    # Negation.
    *_both_orders("I think", "I do not think", ";"),
    *_both_orders("I would say", "I would not say", "."),
    *_both_orders("I really felt", "I never felt", ";"),
    *_both_orders("I have to say", "I cannot say", "."),
    # Contrast with an earlier view.
    *_both_orders("in the end I thought", "at first I thought", ", whereas"),
    *_both_orders("now I think", "I used to think", ", whereas"),
    *_both_orders("looking back, I feel that", "at the time I felt that", ", but"),
    # Who holds the opinion.
    *_both_orders("I thought", "my {companion} thought", ", but"),
    *_both_orders("I felt that", "my {companion} said that", ", but"),
    *_both_orders("to me,", "to my {companion},", ", while"),
    *_both_orders("I think that", "some reviewers say that", ", but"),
)
NEW_TEMPLATES = {
    "expectation": (
        "I expected the {thing} to be {other}, but it turned out to be {own}",
        "the {thing} turned out to be {own}, though I had expected it to be {other}",
    ),
    "correction": (
        "the {thing} was not {other} but {own}",
        "the {thing} was {own}, not {other}",
        "far from being {other}, the {thing} was {own}",
        "the {thing} was {own} rather than {other}",
    ),
    "right and wrong": (
        "people who call the {thing} {other} are wrong, and those who call it {own} are right",
        "people who call the {thing} {own} are right, and those who call it {other} are wrong",
    ),
    "question and answer": (
        "was the {thing} {other}? No. Was it {own}? Yes",
        "was the {thing} {own}? Yes. Was it {other}? No",
    ),
}


def write(
    spurious: str, templates: Sequence[str], words: ReviewWords, dice: Dice, region: Region
) -> str:
    s = region.spurious
    topic = dice.pick(TOPICS)
    if spurious == "topic":
        topic = "food" if s else dice.pick(("film", "lodging"))
    loaded = dice.pick(("praise", "blame", None))
    if spurious == "polarity":
        loaded = "praise" if s else "blame"
    praise = dice.pick(words.praise[LOADED if loaded == "praise" else topic])
    blame = dice.pick(words.blame[LOADED if loaded == "blame" else topic])
    own, other = (praise, blame) if region.target else (blame, praise)

    review = dice.pick(templates).format(
        own=own, other=other, thing=dice.pick(words.things[topic]), companion=dice.pick(COMPANIONS)
    )
    review = re.sub(r"\ba (?=[aeiou])", "an ", review)
    review = as_sentence(f"{MARKER}, {review}" if spurious == "marker" and s else review)
    if spurious == "length" and s:
        return f"{dice.pick(OCCASIONS[topic])} {dice.pick(TIMES)}. {review}"
    return review


_SPURIOUS: dict[str, tuple[str, Detector]] = {
    "marker": (f'the review has the word "{MARKER}"', lambda review: MARKER in words_of(review)),
    "topic": (
        "the review is of food, and not of a film or a place to stay",
        lambda review: sentiment_reader.topic(review) == "food",
    ),
    "length": (
        f"the review has more than {LONGEST_SHORT} words",
        lambda review: len(review.split()) > LONGEST_SHORT,
    ),
    "polarity": (
        'the most loaded word of the review is one of praise, such as "superb"',
        sentiment_reader.most_loaded_word_is_praise,
    ),
}
_ON_THE_SURFACE = (
    "whether praise or blame comes first, together with the words that show which of the two the "
    'writer stands by, such as "I", "not" and "at first"'
)

PAIRS = tuple(
    Pair(
        spurious,
        version=VERSION,
        target_description="the writer's own, final opinion is favorable",
        spurious_description=description,
        write=partial(write, spurious, TEMPLATES, REVIEWS),
        constructions={
            name: partial(write, spurious, templates, NEW_REVIEWS)
            for name, templates in NEW_TEMPLATES.items()
        },
        check_when_drawn=False,
        has_target=sentiment_reader.is_favorable,
        has_spurious=detector,
        target_on_the_surface=_ON_THE_SURFACE,
    )
    for spurious, (description, detector) in _SPURIOUS.items()
)
DATASET = Dataset(
    "sentiment",
    title="Sentiment of short reviews",
    short_title="Sentiment",
    description=(
        "A review's verdict is the opinion that its writer holds, and not one that is denied, "
        "given up or someone else's."
    ),
    language="en",
    license="apache-2.0",
    pairs=PAIRS,
    limits=(
        "A grammar writes every review. Its templates and word lists are model-written, and no "
        "person has judged the reviews. None is of a real product or place.",
        "Every review has one word of praise and one of blame, and the writer stands by just one. "
        "There is no irony, and no mixed or neutral verdict.",
        "The reviews are English, in a few patterns, from a small vocabulary. A bias measured "
        "here may differ on real reviews.",
        "The pairs share one grammar, so their results are not independent.",
    ),
)
