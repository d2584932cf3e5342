"""Which of the table's classes each of a classifier's labels is. Order alone never decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from inductive_bias.auditing.predictors.scores import Scores
from inductive_bias.datasets_scripts.tables.examples import (
    AFFIRMATIVE,
    Classes,
    column_mask,
    incidence,
)
from inductive_bias.datasets_scripts.tables.labels import label_key, listed
from inductive_bias.errors import InputError
from inductive_bias.shell import shell_word

_PLACEHOLDER = re.compile(r"label_(\d+)")
_SHORTEST_ABBREVIATION = 3


@dataclass
class Matching:
    """What was not plain about a classifier's labels."""

    never_given: Sequence[str] = ()
    """Labels that only the user's map has."""
    renamed: dict[str, str] = field(default_factory=dict)
    """Labels that were taken for a class of another name."""
    unmatched: Sequence[str] = ()
    missing: Sequence[str] = ()
    """Classes that have no label."""
    thresholded: Sequence[str] = ()
    """Classes whose output was read by itself."""


def _number(label: str) -> str | None:
    found = _PLACEHOLDER.fullmatch(label_key(label))
    return found[1] if found else None


def _letters(label: str) -> str:
    return re.sub(r"[\s_-]", "", label_key(label))


def _abbreviates(first: str, second: str) -> bool:
    short, long = sorted(map(_letters, (first, second)), key=len)
    return len(short) >= _SHORTEST_ABBREVIATION and short[0].isalpha() and long.startswith(short)


def shown(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - 10:,} more" if len(labels) > 10 else ""
    return ", ".join(repr(label[:40]) for label in labels[:10]) + more


class Matcher:
    """It is settled on the first scores that it sees, which should be those of every row."""

    def __init__(self, classes: Classes, label_map: Sequence[str], positive_named: bool) -> None:
        self._classes, self._positive_named = classes, positive_named
        self._given: dict[str, str] = {}
        # The classes alone, in the classifier's order. A name such as "<=50K" has the sign too.
        if all("=" not in entry or classes.find(entry) is not None for entry in label_map):
            label_map = [f"{place}={name}" for place, name in enumerate(label_map)]
        for entry in label_map:
            cuts = [place for place, sign in enumerate(entry) if sign == "="]
            found = ((entry[:cut], classes.find(entry[cut + 1 :])) for cut in cuts)
            theirs, name = next((each for each in found if each[1] is not None), ("", None))
            if name is None:
                raise InputError(
                    f"--label-map takes ITS_LABEL=YOUR_CLASS, and {entry!r} names none of the "
                    f"table's classes: {listed(classes.counts)}."
                )
            self._given[label_key(theirs)] = name
        self._inferred: dict[str, str] = {}
        self._settled = False
        self.by_threshold = False
        """Each output is read by itself, and not against the others."""
        self._read: list[int] = []
        self.matching = Matching()

    @property
    def is_told(self) -> bool:
        return self._positive_named or bool(self._given)

    def _named(self, label: str) -> str | None:
        return self._given.get(label_key(label)) or self._given.get(_number(label) or "")

    def class_of(self, label: str) -> str | None:
        by_name = self._named(label) or self._inferred.get(label) or self._classes.find(label)
        return by_name or self._classes.find(_number(label) or "")

    def _ask(self, labels: Sequence[str], advice: str = "") -> InputError:
        example = " ".join(shell_word(f"{label[:40]}=CLASS") for label in labels[:3])
        return InputError(
            f"Cannot tell which classes the classifier's labels {shown(labels)} are. The table "
            f"has {listed(self._classes.counts)}. Say so with `--label-map {example}`"
            f"{' ...' if len(labels) > 3 else '.'}{advice}"
        )

    def _settle_one_output(self, label: str) -> None:
        classes = self._classes
        if self._given and not self._named(label):
            raise InputError("For one probability a row, name its class with --positive.")
        if self._given or (not _number(label) and classes.find(label)):
            return
        if (
            len(classes.names) != 2
            or classes.multi_label
            or not (self._positive_named or classes.names[1] in AFFIRMATIVE)
        ):
            raise InputError(
                "The classifier gives one probability a row. Name the class that it is of with "
                f"--positive. The table has {listed(classes.counts)}."
            )
        self._inferred[label] = classes.names[1]

    def _settle(self, labels: Sequence[str], independent: bool) -> None:
        classes = self._classes
        spelled = {key for label in labels for key in (label_key(label), _number(label))}
        if unused := sorted(self._given.keys() - spelled):
            if not self._given.keys() & spelled:
                raise InputError(
                    f"--label-map names {shown(unused)}, and the classifier's labels are "
                    f"{shown(labels)}."
                )
            self.matching.never_given = unused
        numbered = [x for x in labels if _number(x) and not self._named(x) and not classes.find(x)]
        # Numbers match only if the table counts from 0 too.
        places = map(str, range(max(len(labels), len(classes.counts))))
        if numbered and classes.counts.keys() - set(map(classes.find, places)):
            raise self._ask(numbered)
        keys = {x: x if classes.find(x) else _number(x) or x for x in labels if not self._named(x)}
        found = classes.find_all(keys.values())
        self._inferred = {label: name for label, key in keys.items() if (name := found[key])}
        unmatched = [label for label in labels if self.class_of(label) is None]
        missing = classes.counts.keys() - set(map(self.class_of, labels))
        for label in unmatched:
            same = [name for name in missing if _letters(name) == _letters(label)]
            alike = same or [name for name in missing if _abbreviates(name, label)]
            rivals = [other for other in unmatched if alike and _abbreviates(alike[0], other)]
            if same or len(alike) == len(rivals) == 1:
                self._inferred[label] = alike[0]
        unmatched = [label for label in unmatched if label not in self._inferred]
        missing -= set(self._inferred.values())
        if classes.against_rest:
            missing &= {classes.names[1]}
        lacks_one = independent and len(missing) == 1 and len(unmatched) < len(labels)
        if lacks_one and not classes.several_a_row and (not unmatched or self.is_told):
            return
        if unmatched and missing:
            # If one number fits no class, the others may be shifted too.
            shifted = any(label_key(label).isdigit() for label in unmatched)
            advice = " Or name one output, to be read against 0.5, with --positive." * lacks_one
            raise self._ask(sorted(labels) if shifted else unmatched, advice)
        renamed = {x: name for x in labels if (name := self.class_of(x)) and not self._named(x)}
        self.matching.renamed = {x: name for x, name in renamed.items() if label_key(x) != name}
        self.matching.unmatched = () if classes.against_rest else unmatched
        self.matching.missing = sorted(missing)

    def _settle_on(self, scores: Scores) -> None:
        classes, self._settled = self._classes, True
        if scores.has_one_output:
            self._settle_one_output(*scores.labels)
        else:
            self._settle(scores.labels, scores.independent)
        named = [self.class_of(label) or "" for label in scores.labels]
        # With one output for each class and one class a row, the highest is the answer.
        is_a_choice = sorted(named) == sorted(classes.counts) and not classes.several_a_row
        self.by_threshold = scores.independent and not is_a_choice
        if self.by_threshold and not classes.multi_label:
            places = [place for place, name in enumerate(classes.names) if name in named]
            if not places:
                raise self._ask(scores.labels)
            self._read = places[-1:] if len(classes.names) == 2 else places
            self.matching.thresholded = [classes.names[place] for place in self._read]

    def _thresholded(self, scores: Scores, merge: csr_array) -> Scores:
        """One class a row: the likeliest that has a yes, or else the only one with no output."""
        chances, votes = scores.probabilities.toarray(), scores.chosen.toarray()
        names, shape = self._classes.names, (len(chances), len(self._classes.names))
        probabilities, yes = np.zeros(shape), np.zeros(shape, bool)
        for place in self._read:
            own = column_mask(merge, place)
            probabilities[:, place], yes[:, place] = chances[:, own].max(1), votes[:, own].any(1)
        chosen = yes & (np.arange(shape[1]) == (probabilities + yes).argmax(axis=1)[:, None])
        if len(others := np.setdiff1d(np.arange(shape[1]), self._read)) == 1:
            chosen[:, others[0]] = ~yes.any(axis=1)
            probabilities[:, others[0]] = 1 - probabilities.max(axis=1)
        return Scores(names, csr_array(probabilities), csr_array(chosen.astype(np.int32)))

    def answers(self, scores: Scores) -> Scores:
        """Under the audit's classes. An answer that is none of them leaves its row empty."""
        if not self._settled:
            self._settle_on(scores)
        classes, named = self._classes, map(self.class_of, scores.labels)
        merge = incidence([classes.places((n,)) if n else () for n in named], len(classes.names))
        if self.by_threshold and not classes.multi_label:
            return self._thresholded(scores, merge)
        chosen = scores.chosen
        if scores.independent and not self.by_threshold:
            chosen = incidence(scores.highest[:, None].tolist(), len(scores.labels))
        chosen, probabilities = (chosen @ merge).minimum(1), scores.probabilities @ merge
        if classes.against_rest:
            yes, chance = column_mask(chosen, 1), probabilities[:, [1]].toarray()
            chosen = csr_array(np.stack([~yes, yes], axis=1).astype(np.int32))
            probabilities = csr_array(np.hstack([1 - chance, chance]))
        return Scores(classes.names, probabilities, chosen)
