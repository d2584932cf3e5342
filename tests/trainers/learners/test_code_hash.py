import linecache
import runpy

import pytest

from inductive_bias.trainers.learners.code_hash import code_hash

SOURCE = """
import enum
import math
from dataclasses import dataclass, field
from pathlib import Path
GAMMA, LOG = 2, Path
class Mode(enum.Enum):
    SOFT = 1
@dataclass
class Scale:
    by: float = 0.5
    also: list = field(default_factory=list)
def focal(chances):
    return [(1 - p) ** GAMMA * -math.log(p) for p in chances if p not in {0, 1}]
class Focal:
    def __init__(self):
        super().__init__()
        self.note = f"{GAMMA:>{3}} {Mode.SOFT!r} {LOG}"
    def compute_loss(self, chances):
        return sum(map(lambda loss: loss * Scale().by, focal(chances)))
"""
CHANGES = [("sum(", "max("), ("= 2,", "= 3,"), ("1 - p", "1 + p"), ("0.5", "0.6")]
CHANGES += [("SOFT = 1", "SOFT = 2"), ("{GAMMA:>", "{GAMMA:<"), ("=list", "=dict")]


@pytest.fixture
def load(tmp_path):
    def from_file(source):
        (tmp_path / "mine.py").write_text(source)
        linecache.clearcache()
        return runpy.run_path(str(tmp_path / "mine.py"), run_name="mine")["Focal"]

    return from_file


def without_a_file(source):
    names = {"__name__": "typed_in"}
    exec(source.replace("@dataclass\n", ""), names)
    return names["Focal"]


def test_the_key_follows_the_code_its_helpers_and_its_constants_but_not_comments(load):
    same = f"# a note\n\n{SOURCE}".replace("1 - p", "1   -\n p")
    assert code_hash(load(SOURCE)) == code_hash(load(same))
    sources = [SOURCE, *(SOURCE.replace(*change) for change in CHANGES)]
    assert len({code_hash(load(source)) for source in sources}) == len(sources)


def test_the_key_is_the_same_in_every_version_of_python(load):
    """Pinned from 3.11, 3.12 and 3.13."""
    assert code_hash(load(SOURCE)) == "9089538575cf"


@pytest.mark.parametrize(
    "wrapped",
    [
        "cached_property(weigh)",
        "cache(weigh)",
        "property(weigh)",
        "staticmethod(weigh)",
        "partial(weigh, 1)",
        "MethodType(weigh, 1)",
    ],
)
def test_the_key_follows_a_function_through_its_wrapper(load, wrapped):
    source = "from functools import *\nfrom types import MethodType\n"
    source += f"def weigh(self):\n    return 2\nclass Focal:\n    weight = {wrapped}\n"
    assert code_hash(load(source)) == code_hash(load(f"# a note\n{source}"))
    assert code_hash(load(source)) != code_hash(load(source.replace("return 2", "return 3")))


def test_code_without_a_file_is_known_by_its_bytecode():
    sources = [SOURCE, *(SOURCE.replace(*change) for change in CHANGES[:4])]
    assert len({code_hash(without_a_file(source)) for source in sources}) == len(sources)


def test_a_file_that_was_edited_since_its_import_does_not_lend_its_key(load):
    running, edited = load(SOURCE), load(SOURCE.replace("1 - p", "1 + p"))
    assert code_hash(running) != code_hash(edited)
