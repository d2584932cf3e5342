"""The same sentences in other words, from word lists that no dataset uses."""

import re
from collections import defaultdict
from collections.abc import Hashable

from inductive_bias.datasets_scripts import lexicon
from inductive_bias.datasets_scripts.dice import Dice

Forms = tuple[str, ...]


def words_by_class(prefix: str) -> dict[Hashable, list[Forms]]:
    """Words of one class can stand in for each other, form for form."""
    classes: dict[Hashable, list[Forms]] = defaultdict(list)
    for noun in lexicon.read_nouns(f"{prefix}nouns.tsv"):
        classes["noun", noun.relational].append(noun[:2])
    for verb in lexicon.read_verbs(f"{prefix}verbs.tsv"):
        classes["verb", verb.takes, verb.event].append(verb[:3])
    for kind in ("adjectives", "stance_adverbs", "manner_adverbs", "names"):
        classes[kind] = [(line,) for line in lexicon.read_lines(f"{prefix}{kind}.txt")]
    return dict(classes)


class Rewording:
    """Swaps every noun, verb, adjective, name and adverb before a verb. Function words stay."""

    def __init__(self, old_prefix: str = "", new_prefix: str = "spare_") -> None:
        # A verb that can do without its object would mend a bad sentence.
        self._new = {
            kind: [forms for forms in words if forms[0] not in lexicon.LOOSE_VERBS]
            for kind, words in words_by_class(new_prefix).items()
        }
        self._old = {
            form: (kind, place)
            for kind, words in words_by_class(old_prefix).items()
            for forms in words
            for place, form in enumerate(forms)
        }

    def __call__(self, dice: Dice, sentence: str) -> str:
        used: list[Forms] = []

        def swap(found: re.Match[str]) -> str:
            if found[0] not in self._old:
                return found[0]
            kind, place = self._old[found[0]]
            used.append(dice.pick([forms for forms in self._new[kind] if forms not in used]))
            return used[-1][place]

        return re.sub(r"\w+", swap, sentence)
