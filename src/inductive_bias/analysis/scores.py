"""The kinds of score that a suite can name. Each runs from 0 to 1, and higher is better."""

from collections.abc import Callable
from typing import NamedTuple

from inductive_bias.analysis.studies import PairSummary


class Score(NamedTuple):
    name: str
    of_pair: Callable[[PairSummary], float]
    """It is given one seed of a pair at a time. A run that failed must get a number too."""


AVERAGE_F = Score("average F", lambda pair: pair.counted_average_f)
SCORES = {"average_f": AVERAGE_F}
