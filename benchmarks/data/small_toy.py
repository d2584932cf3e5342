"""Write the four synthetic pairs, scaled down to suit a CPU, as pair files for `ib run lstm`.

    python benchmarks/data/small_toy.py DIR

The paper has 50,000 symbols and 200,000 rows. These have 20 symbols and 4,000 rows: with 50
symbols the LSTM memorises that many rows, and its validation loss rises.
"""

import argparse
from pathlib import Path

from inductive_bias.datasets_scripts.grammars import toy

PAIR_FILE = """\
from inductive_bias.datasets_scripts.grammars import toy
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.rows import Region

FULL_SIZE = PAIRS["toy/{target}"]
TARGET, SPURIOUS = FULL_SIZE.target_description, FULL_SIZE.spurious_description
has_target, has_spurious = FULL_SIZE.has_target, FULL_SIZE.has_spurious
ROWS = {{"train": 4000, "probe": 8000}}


def generate(rng, target, spurious):
    region = Region.of(target=target, spurious=spurious)
    return toy.write("{target}", rng, region, fillers=range(3, 20))
"""


def write_pair_files(folder):
    folder.mkdir(parents=True, exist_ok=True)
    paths = {pair.short_name: folder / f"small_{pair.short_name}.py" for pair in toy.PAIRS}
    for target, path in paths.items():
        path.write_text(PAIR_FILE.format(target=target), encoding="utf-8")
    return list(paths.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    print(*write_pair_files(parser.parse_args().folder), sep="\n")
