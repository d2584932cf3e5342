"""The rows of an intermediate task, which a model is taught before its bias is measured again."""

from dataclasses import dataclass, replace

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Pair, quoted, texts_of
from inductive_bias.datasets_scripts.registry import DATASETS
from inductive_bias.datasets_scripts.splits import probe_rows
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, Row

HELD_OUT_ROWS = 200
# Runs draw their rows with seed 0.
_LESSON_SEED = 1
_REWORDING_ATTEMPTS = 100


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
    """The feature's probing task, in words that the pair's dataset does not use."""
    dataset = DATASETS.get(pair.dataset)
    if dataset is None or dataset.reword is None:
        able = ", ".join(name for name, other in DATASETS.items() if other.reword)
        raise InputError(
            f"{pair.name} has no built-in lesson: only the pairs of {able} do. "
            "Give a task of your own with --data."
        )
    dice = Dice(f"{pair.name} lesson {feature}")
    reworded: dict[tuple[str, ...], Row] = {}
    for row in probe_rows(pair, feature, rows=HELD_OUT_ROWS + rows, seed=_LESSON_SEED):
        for _ in range(_REWORDING_ATTEMPTS):
            other = pair.row(dataset.reword(dice, *texts_of(row)), row.region)
            if texts_of(other) not in reworded:
                reworded[texts_of(other)] = other._replace(label=row.label)
                break
        else:
            raise InputError(f"{dataset.name} has no new wording of {quoted(row)}. Add words.")
    new = tuple(reworded.values())
    return Lesson(f"the {feature} of {pair.name}", new[HELD_OUT_ROWS:], new[:HELD_OUT_ROWS])
