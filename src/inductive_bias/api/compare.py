"""`ib compare`."""

import os

from inductive_bias.analysis.comparison import compare_runs
from inductive_bias.cards.figures.differences import save_difference_figure
from inductive_bias.cards.hub.sources import Folders, Sources, output_folder
from inductive_bias.cards.terminal.comparisons import ComparisonResult


def compare(
    a: str,
    b: str,
    folders: Folders = (),
    *,
    suite: str | None = None,
    include_shipped: bool = False,
    out: str | os.PathLike[str] = "ib-compare",
) -> ComparisonResult:
    """A's score less B's, with its interval, overall and for each pair. A figure goes into `out`.

    `a` and `b` are model ids, labels, or names such as `gpt2:lora`. With no `folders`, or with
    `include_shipped`, it reads the results that ship with this package.
    """
    folder = output_folder(out)
    found = compare_runs(a, b, Sources(folders, (), include_shipped).records(), suite)
    return ComparisonResult(found, (a, b), save_difference_figure(found, folder))
