"""`ib report`."""

import os
from collections.abc import Iterable
from pathlib import Path

from inductive_bias.cards.hub.sources import (
    Folders,
    as_folders,
    as_names,
    gather_records,
    output_folder,
)
from inductive_bias.cards.pages.report import PAGE_NAME, report_output, write_report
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
    output = report_output(output_folder(out))
    output.check()
    records = gather_records(as_folders(folders), as_names(hub))
    if not records:
        raise InputError("Name at least one folder that `ib run --out` has written.")
    with output.writing() as staged:
        write_report(records, staged)
    return output.folder / PAGE_NAME
