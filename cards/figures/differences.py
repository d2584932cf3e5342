"""Two runs' difference, pair by pair and overall."""

import re
import textwrap
from pathlib import Path

from matplotlib.figure import Figure

from inductive_bias.analysis.comparison import Difference
from inductive_bias.cards import score_words, wording
from inductive_bias.cards.figures import drawing
from inductive_bias.records import fingerprint, stored_form


def difference_figure(found: Difference) -> Figure:
    pairs = sorted(found.pairs, key=lambda pair: -pair.difference)
    rows = [(wording.plain(pair.pair), pair.difference, pair.interval) for pair in pairs]
    rows.append(("score", found.value, found.interval))
    figure = Figure((6, 1 + 0.27 * len(rows)))
    axes = figure.add_subplot()
    for place, (_, difference, interval) in enumerate(rows):
        overall = place == len(pairs)
        colour = "black" if overall else drawing.BLUE if difference >= 0 else drawing.VERMILION
        if interval:
            axes.plot(interval, [place] * 2, color=colour, linewidth=2, alpha=0.45)
        axes.plot(difference, place, color=colour, marker="D" if overall else "o")
    axes.axvline(0, color=drawing.GREY, linewidth=1)
    axes.axhline(len(pairs) - 0.5, color=drawing.GREY, linewidth=0.5)
    axes.set_yticks(range(len(rows)), [name for name, _, _ in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(axis="x")
    a, b = map(wording.plain, found.names)
    axes.set_xlabel(f"{found.a.measure.name} of A less B, with 95% intervals\nA: {a}\nB: {b}")
    axes.set_title(textwrap.fill(score_words.verdict(found), 72), loc="left")
    return figure


def save_difference_figure(found: Difference, folder: Path) -> Path:
    """Named after the two runs and their data, so that comparisons can share a folder."""
    words = (re.findall(r"[a-z0-9]+", name.rpartition("/")[2].lower()) for name in found.names)
    settings = stored_form([found.names, found.a.study.protocol, found.a.grid])
    name = "-vs-".join("-".join(each)[:50] for each in words)
    file = drawing.FigureFile(folder, f"{name}-{fingerprint(settings)[:6]}.png")
    return file.save(lambda: difference_figure(found))
