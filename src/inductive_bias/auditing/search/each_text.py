"""For pairs of texts: how well each predicts the label with the other out of sight."""

import numpy as np

from inductive_bias.auditing.evidence import TextAlone
from inductive_bias.auditing.verdicts.intervals import share_of
from inductive_bias.datasets_scripts.tables.examples import Examples, row_codes
from inductive_bias.datasets_scripts.tables.limits import MAX_CLASSES
from inductive_bias.datasets_scripts.tables.partition import Partition
from inductive_bias.datasets_scripts.tables.words import WORD

_MAX_ROWS = 20_000
_MAX_TERMS = 20_000


def each_text_alone(examples: Examples, parts: Partition) -> tuple[TextAlone, ...]:
    """The held-out accuracy of naive Bayes on one text's words and pairs of words."""
    if len(examples.texts) < 2 or not len(parts.test) or not len(parts.train):
        return ()
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    train, test = parts.independent_train[:_MAX_ROWS], parts.test[:_MAX_ROWS]
    kinds, labels = np.unique(row_codes(examples.labels), return_inverse=True)
    if len(kinds) > MAX_CLASSES:
        return ()
    wanted, folded = labels[test], (examples.take(rows).folded for rows in (train, test))
    commonest = float(np.bincount(wanted).max() / len(wanted))
    found = []
    for name, seen, unseen in zip(examples.text_columns, *folded, strict=True):
        counter = CountVectorizer(
            tokenizer=lambda text: WORD.findall(text) or [text],
            token_pattern=None,
            ngram_range=(1, 2),
            binary=True,
            max_features=_MAX_TERMS,
        )
        model = MultinomialNB().fit(counter.fit_transform(seen), labels[train])
        right = model.predict(counter.transform(unseen)) == wanted
        found.append(TextAlone(name, share_of(right), commonest, len(wanted)))
    return tuple(found)
