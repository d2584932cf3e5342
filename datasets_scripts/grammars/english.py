"""What the datasets that are written from the word lists have in common."""

from functools import partial

from inductive_bias.datasets_scripts.pairs import Dataset
from inductive_bias.datasets_scripts.rewording import Rewording

english_dataset = partial(
    Dataset,
    language="en",
    license="apache-2.0",
    reword=Rewording(),
    label_is_grammar=True,
    limits=(
        "A grammar writes every sentence. Its rules and word lists are model-written, and no "
        "person has judged the sentences. A label says whether the grammar's rule holds; a "
        "grammatical sentence can still be odd in meaning.",
        "The sentences are English, in a few patterns, from a small vocabulary. A bias measured "
        "here may differ on natural text.",
        "The pairs share one grammar, so their results are not independent.",
    ),
)
