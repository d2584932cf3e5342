"""Random choices that are the same on every machine and Python version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice(Random):
    """Python promises a stable sequence only for `random()`, so these methods use nothing else."""

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def coin(self) -> bool:
        return self.random() < 0.5

    def distinct(self, options: Sequence[T], count: int) -> list[T]:
        """`count` different options, where `count` is far below their number."""
        picked: list[T] = []
        while len(picked) < count:
            option = self.pick(options)
            if option not in picked:
                picked.append(option)
        return picked

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.random())
