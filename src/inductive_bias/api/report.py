"""`ib report`."""

import os
from collections.abc import Iterable
from pathlib import Path

from inductive_bias.cards.hub.sources import Folders, Sources
from inductive_bias.cards.pages.report import PAGE_NAME, report_files, report_output
from inductive_bias.errors import InputError


def report(
    folders: Folders = (),
    out: str | os.PathLike[str] = "report",
    *,
    hub: str | Iterable[str] = (),
) -> Path:
    """Write `report.html`, CSV tables and SVG and PDF figures into `out`. Return the page's path.

    `folders` are results folders, and `hub` names results repos or their namespaces.
    """
    output = report_output(Path(out).expanduser())
    output.check()
    sources = Sources(folders, hub)
    if not (sources.folders or sources.hub):
        raise InputError("Name at least one folder that `ib run --out` has written.")
    output.write(report_files(sources.records()))
    return output.folder / PAGE_NAME
