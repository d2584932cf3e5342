"""The rows of an intermediate task, which a model is taught before its bias is measured again."""

from dataclasses import dataclass, replace

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Pair
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.rewording import Rewording
from inductive_bias.datasets_scripts.splits import probe_rows
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, Row

HELD_OUT_ROWS = 200
# Runs draw their rows with seed 0.
_LESSON_SEED = 1


@dataclass(frozen=True)
class Lesson:
    name: str
    train: tuple[Row, ...]
    held_out: tuple[Row, ...]
    """Only for reporting how well the lesson was learned."""

    def shuffled(self) -> "Lesson":
        """The control: the same sentences in the same order, with labels that mean nothing."""
        labels = Dice("control").shuffled(row.label for row in self.train)
        train = tuple(row._replace(label=new) for row, new in zip(self.train, labels, strict=True))
        return replace(self, name=f"{self.name}, labels shuffled", train=train)


def built_in_lesson(pair: Pair, feature: Feature, rows: int) -> Lesson:
    """The feature's probing task, with none of the datasets' nouns, verbs or adjectives."""
    if pair not in resolve_pairs(["natural"]):
        raise InputError(
            f"{pair.name} has no built-in lesson: only the sva, npi and gap pairs do. "
            "Give a task of your own with --data."
        )
    reword, dice = Rewording(), Dice(f"{pair.name} lesson {feature}")
    drawn = probe_rows(pair, feature, rows=HELD_OUT_ROWS + rows, seed=_LESSON_SEED)
    reworded: dict[str, Row] = {}
    for row in drawn:
        while (sentence := reword(row.sentence, dice)) in reworded:
            pass
        reworded[sentence] = row._replace(sentence=sentence)
    new = tuple(reworded.values())
    return Lesson(f"the {feature} of {pair.name}", new[HELD_OUT_ROWS:], new[:HELD_OUT_ROWS])
