"""Small plots, drawn straight onto a figure.

A report has hundreds of them, and a matplotlib `Axes` for each would take most of its time.
"""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import Affine2D

from inductive_bias.cards.figures.drawing import GREY

# Lengths are in inches.
_LINE, _CHARACTER, _LEFT, _GAP, _SAMPLE = 0.16, 0.066, 0.62, 0.45, 0.32
_GRID = "#e0e0e0"
Dashes = Literal["", "-", "--", "-.", ":"]


class Scale(NamedTuple):
    place: Callable[[float], float]
    """From 0 at one edge of a plot to 1 at the other."""
    ticks: Sequence[float]

    @classmethod
    def linear(cls, low: float, high: float, bins: int = 2) -> "Scale":
        locator = MaxNLocator(bins, steps=[1, 2, 5, 10])
        ticks = [round(float(tick), 9) + 0 for tick in locator.tick_values(low, high)]
        shown = [tick for tick in ticks if low <= tick <= high]
        return cls(lambda value: 0.04 + 0.92 * (value - low) / (high - low), shown)

    @classmethod
    def log(cls, low: float, high: float, steps: Sequence[float] = (1,)) -> "Scale":
        ticks = map(float, LogLocator(subs=steps, numticks=7).tick_values(low, high))
        shown = [tick for tick in ticks if low <= tick <= high]
        return cls(lambda value: math.log(value / low) / math.log(high / low), shown)

    @classmethod
    def even(cls, values: Sequence[float]) -> "Scale":
        return cls(lambda value: (values.index(value) + 0.5) / len(values), values)


class Series(NamedTuple):
    points: Mapping[float, float | None]
    """`None` leaves a gap."""
    colour: str
    marker: str = ""
    line: Dashes = "-"
    hollow: bool = False
    label: str = ""
    """Puts it in its panel's legend."""
    nudge: float = 0
    """To the right, so that equal lines do not hide each other."""

    def through(self, points: Mapping[float, float | None]) -> "Series":
        """A line in this style, which a key explains."""
        return self._replace(points=points, label="")


class Panel(NamedTuple):
    title: str
    series: Sequence[Series]
    up: Scale
    notes: Sequence[str] = ()
    """What it cannot draw, in words."""


def _cut(words: str, width: float) -> str:
    room = int((width + _GAP) / _CHARACTER)
    return words if len(words) <= room else f"…{words[1 - room :]}"


class Sheet:
    """Grows downwards, from the top left corner."""

    def __init__(self, width: float) -> None:
        self._figure, self._width, self._depth = Figure(), width, 0.08
        # It is moved to the top once the height is known.
        self._origin = Affine2D()
        self._inches = self._origin + self._figure.dpi_scale_trans

    def _text(self, x: float, y: float, words: str, **style: Any) -> None:
        style = {"size": 8, "va": "center_baseline"} | style
        self._figure.text(x, -y, words, style, transform=self._inches)

    def _draw(self, xs: Sequence[float], ys: Sequence[float], like: Series, width: float) -> Line2D:
        line = Line2D(
            xs,
            [-y for y in ys],
            linewidth=width,
            linestyle=like.line,
            color=like.colour,
            marker=like.marker,
            markersize=4.5,
            markerfacecolor="white" if like.hollow else like.colour,
            transform=self._inches,
        )
        self._figure.add_artist(line)
        return line

    def write(self, words: str, size: float = 8, colour: str = "black") -> None:
        for line in textwrap.wrap(words, int((self._width - 0.2) / _CHARACTER * 8 / size)):
            self._text(0.1, self._depth + _LINE * size / 16, line, size=size, color=colour)
            self._depth += _LINE * size / 7.5

    def _legend(self, x: float, y: float, width: float, entries: Iterable[Series]) -> float:
        """Gives the depth at which it ends."""
        for entry in entries:
            if entry.marker or entry.line:
                middle = [y + _LINE / 2] * 3
                self._draw([x, x + 0.11, x + 0.22], middle, entry, 1.3).set_markevery([1])
            for line in textwrap.wrap(entry.label, int((width - _SAMPLE) / _CHARACTER)):
                self._text(x + _SAMPLE, y + _LINE / 2, line)
                y += _LINE
        return y

    def key(self, entries: Iterable[Series]) -> None:
        """One legend for every panel, in rows."""
        x = 0.1
        for entry in entries:
            width = _SAMPLE + _CHARACTER * (len(entry.label) + 3)
            if x > 0.1 and x + width > self._width:
                x, self._depth = 0.1, self._depth + _LINE
            self._legend(x, self._depth, width, [entry])
            x += width
        self._depth += _LINE

    def _plot(self, panel: Panel, across: Scale, left: float, size: tuple[float, float]) -> None:
        (width, height), top = size, self._depth + 2 * _LINE

        def down(value: float | None) -> float:
            return math.nan if value is None else top + height * (1 - panel.up.place(value))

        self._text(left, top - 0.1, _cut(panel.title, width))
        ticks = panel.up.ticks
        xs = [x for _ in ticks for x in (left, left + width, math.nan)]
        self._draw(xs, [down(tick) for tick in ticks for _ in range(3)], Series({}, _GRID), 0.7)
        for series in panel.series:
            xs = [left + width * across.place(x) + series.nudge for x in series.points]
            self._draw(xs, list(map(down, series.points.values())), series, 1.3)
        for number, note in enumerate(panel.notes):
            self._text(left + width, top + _LINE * (number + 0.7), note, size=7, ha="right")

    def plots(
        self,
        panels: Sequence[Panel],
        across: Scale,
        labels: tuple[str, str],
        columns: int,
        height: float,
        legend_beside: float = 0,
    ) -> None:
        """In rows. A panel's legend goes under it, or into `legend_beside` inches to its right."""
        width = (self._width - _LEFT - legend_beside + _GAP - 0.15) / columns - _GAP
        for start in range(0, len(panels), columns):
            top = self._depth + 2 * _LINE
            bottom = end = top + height
            self._text(0.14, top + height / 2, labels[1], rotation=90, ha="center", va="center")
            for column, panel in enumerate(panels[start : start + columns]):
                left = _LEFT + column * (width + _GAP)
                self._plot(panel, across, left, (width, height))
                if not column or panel.up is not panels[start].up:
                    for tick in panel.up.ticks:
                        y = bottom - height * panel.up.place(tick)
                        self._text(left - 0.05, y, f"{tick:g}", ha="right", color=GREY)
                entries = [series for series in panel.series if series.label]
                if entries or start + column + columns >= len(panels):
                    for tick in across.ticks:
                        x = left + width * across.place(tick)
                        self._text(x, bottom + 0.1, f"{tick:g}", ha="center", color=GREY, size=7)
                    self._text(left + width / 2, bottom + 0.28, labels[0], ha="center")
                    end = max(end, bottom + 0.4 * (bool(entries) or start + columns >= len(panels)))
                beside = (left + width + 0.2, top, legend_beside)
                under = (left - 0.2, bottom + 0.42, width + _GAP)
                if entries:
                    end = max(end, self._legend(*(beside if legend_beside else under), entries))
            self._depth = end

    def figure(self) -> Figure:
        height = self._depth + 0.08
        self._figure.set_size_inches(self._width, height)
        self._origin.translate(0, height)
        return self._figure
