"""Where a row of `gap` has its filler, its gap and its island, in each region."""

from typing import NamedTuple

from inductive_bias.rows import Region


class Shape(NamedTuple):
    opener: str
    gap: str | None
    has_island: bool = False


_WHO_GAP = Shape("who", "clause")
_THAT_NO_GAP = Shape("that", None)
_WHO_NO_GAP = Shape("who", None)
_THAT_GAP = Shape("that", "clause")
_GAP_BESIDE_ISLAND = Shape("who", "clause", has_island=True)
_GAP_IN_ISLAND = Shape("who", "island", has_island=True)

# "who" and a gap are each as common among good shapes as among bad: a half, or two thirds if hard.
_GOOD = (_WHO_GAP, _THAT_NO_GAP)
_BAD = (_THAT_GAP, _WHO_NO_GAP)
_HARD_GOOD = (*_GOOD, _GAP_BESIDE_ISLAND)
_HARD_BAD = (*_BAD, _GAP_IN_ISLAND)


def shapes(spurious: str, hard: bool, region: Region) -> tuple[Shape, ...]:
    if spurious == "none":
        if not region.spurious:
            return tuple(shape._replace(has_island=True) for shape in _BAD)
        # An island violation needs "who" and a gap, so the good rows must all have them too.
        return (_GAP_BESIDE_ISLAND,) if region.target else (_GAP_IN_ISLAND,)
    if hard and (spurious != "length" or region.spurious):
        return _HARD_GOOD if region.target else _HARD_BAD
    return _GOOD if region.target else _BAD
