"""`ib report`."""

import os
from collections.abc import Iterable
from pathlib import Path

from inductive_bias.cards.hub import sources
from inductive_bias.cards.pages.report import PAGE_NAME, report_output, write_report
from inductive_bias.errors import InputError


def report(
    folders: sources.Folders = (),
    out: str | os.PathLike[str] = "report",
    *,
    hub: str | Iterable[str] = (),
) -> Path:
    """Write `report.html`, CSV tables and SVG and PDF figures into `out`. Return the page's path.

    `folders` are results folders, and `hub` names results repos or their namespaces.
    """
    output = report_output(Path(out).expanduser())
    output.check()
    records = sources.gather_records(sources.as_folders(folders), sources.as_names(hub))
    if not records:
        raise InputError("Name at least one folder that `ib run --out` has written.")
    with output.writing() as staged:
        write_report(records, staged)
    return output.folder / PAGE_NAME
