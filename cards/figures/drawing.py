"""The look that all figures share, and how they become files."""

import io
import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import matplotlib.style
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure

from inductive_bias.outputs import Output, opens_with

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#666666"
_RED_TO_BLUE = LinearSegmentedColormap.from_list(
    "ratio", ["#b2182b", "#ee8a4f", "#8c8c8c", "#5aa9dc", "#1c5fb0"]
)
_DEEPEST_DECADES = 1.5
_STYLE = {
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "text.parse_math": False,  # A `$` in a name is a dollar sign.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",  # Text stays text, which is small, and can be searched and edited.
    "font.sans-serif": ["DejaVu Sans"],
    "svg.hashsalt": "inductive-bias",
}
# PDFs go into papers, and this face matches their Times. It also embeds in half the time.
_PDF_STYLE = {"font.sans-serif": ["STIXGeneral"]}
# With no date in them, the same results give the same bytes.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def house_style() -> AbstractContextManager[None]:
    """Draw and save inside this. The caller's matplotlib settings are ignored, then restored."""
    return matplotlib.style.context(["default", _STYLE])


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    buffer = io.BytesIO()
    # A `Sheet` has no `Axes` and knows its size. Cropping it would draw it twice.
    crop = "tight" if figure.axes else None
    metadata = _METADATA.get(file_format)
    with matplotlib.style.context(_PDF_STYLE if file_format == "pdf" else {}):
        figure.savefig(buffer, format=file_format, dpi=200, bbox_inches=crop, metadata=metadata)
    return buffer.getvalue()


class FigureFile:
    """A command's one PNG. Making this checks that it may be written."""

    def __init__(self, folder: Path, name: str) -> None:
        self.path, self._name = folder / name, name
        self._output = Output(folder, [name], looks_ours=partial(opens_with, mark=b"Matplotlib"))
        self._output.check()

    def save(self, draw: Callable[[], Figure]) -> Path:
        with house_style():
            self._output.write({self._name: figure_bytes(draw(), "png")})
        return self.path


def ratio_colour(ratio: float | None) -> str:
    """Red below a ratio of 1 and blue above it, on one log scale for every figure."""
    if ratio is None:
        return GREY
    return to_hex(_RED_TO_BLUE(0.5 + math.log10(max(ratio, 1e-9)) / 2 / _DEEPEST_DECADES))
