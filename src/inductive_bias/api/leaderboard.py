"""`ib leaderboard`."""

import os
from collections.abc import Iterable
from pathlib import Path

from inductive_bias.cards.hub.sources import Folders, Sources
from inductive_bias.cards.pages.leaderboard import PAGE_NAME, leaderboard_files, leaderboard_output


def leaderboard(
    folders: Folders = (),
    out: str | os.PathLike[str] = "leaderboard",
    *,
    hub: str | Iterable[str] = (),
    include_shipped: bool = False,
    check: bool = False,
) -> Path:
    """Write `index.html` and its numbers, `leaderboard.json`, into `out`. Return the page's path.

    `folders` are results folders, and `hub` names results repos or their namespaces. With neither,
    or with `include_shipped`, it ranks the results that ship with this package. With `check`, every
    entry on a suite must pass the checks of `submit`, or nothing is written.
    """
    output = leaderboard_output(Path(out).expanduser())
    output.check()
    sources = Sources(folders, hub, include_shipped)
    output.write(leaderboard_files(sources.tables(check_all=check), sources.submissions_repo()))
    return output.folder / PAGE_NAME
