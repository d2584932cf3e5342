"""MDL by layer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from inductive_bias.analysis.studies import PairSummary, ProbeSummary, Study
from inductive_bias.cards import wording
from inductive_bias.cards.figures import drawing
from inductive_bias.errors import InputError
from inductive_bias.records import Probe

_OUTPUT = -1  # Where a probe that names no layer is drawn, in a panel of its own.
FEATURE_STYLES = (
    ("MDL(s), spurious", drawing.VERMILION, "s"),
    ("MDL(t), target", drawing.BLUE, "o"),
)


def _draw_layers(axes: Axes, layers: dict[int, PairSummary]) -> None:
    notes = []
    probes: dict[int, tuple[ProbeSummary, ProbeSummary]] = {
        layer: (pair.spurious, pair.target) for layer, pair in sorted(layers.items())
    }
    for side, (_, colour, marker) in enumerate(FEATURE_STYLES):
        bits = [both[side].mdl_bits for both in probes.values()]
        values = [math.nan if value is None else value for value in bits]
        axes.plot(list(probes), values, color=colour, marker=marker, markersize=4)
        notes += [
            f"{'st'[side]} {both[side].outcome.words}"
            + (f" at layer {layer}" if layer != _OUTPUT else "")
            for layer, both in probes.items()
            if both[side].mdl_bits is None
        ]
    records = [record for both in probes.values() for probe in both for record in probe.records]
    for uniform_bits in {record.result.uniform_bits for record in records}:
        axes.axhline(uniform_bits, color=drawing.GREY, linestyle=":", linewidth=1)
    axes.set_ylim(bottom=0)
    axes.set_xlim(min(probes) - 0.5, max(probes) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    drawing.add_note(axes, notes)


def add_feature_legend(figure: Figure) -> None:
    handles = [
        Line2D([], [], label=label, color=colour, marker=marker, markersize=4)
        for label, colour, marker in FEATURE_STYLES
    ]
    handles.append(Line2D([], [], label="uniform code", color=drawing.GREY, linestyle=":"))
    drawing.add_legend_below(figure, handles)


def layer_figure(studies: Sequence[Study]) -> Figure:
    """Studies that differ in more than their layer get panels of their own."""
    series: dict[tuple[object, ...], tuple[Study, dict[str, dict[int, PairSummary]]]] = {}
    for study in studies:
        if study.probe is None:
            continue
        probe: Probe = replace(study.probe, layer=None)
        key = (study.model, study.protocol, study.precision, probe, study.probe.layer is None)
        _, pairs = series.setdefault(key, (replace(study, probe=probe), defaultdict(dict)))
        for pair in study.pairs:
            pairs[pair.pair][_OUTPUT if study.probe.layer is None else study.probe.layer] = pair
    if not series:
        raise InputError("There are no probing results to draw. Run `ib probe` first.")
    first = next(iter(series.values()))[0]
    drawn = [
        (study, pair, layers) for study, pairs in series.values() for pair, layers in pairs.items()
    ]
    figure, panels = drawing.panels(
        [pair for _, pair, _ in drawn], "layer (0 is the embeddings)", "MDL (bits)"
    )
    for axes, (study, name, layers) in zip(panels, drawn, strict=True):
        _draw_layers(axes, layers)
        if _OUTPUT in layers:
            axes.set_xticks([_OUTPUT], ["model output"])
        if study is not first:
            axes.set_title(
                f"{wording.plain(name)}\n{_difference(study, first)}", loc="left", size=7
            )
    drawing.add_heading(figure, first, wording.probe_settings(first))
    add_feature_legend(figure)
    return figure


def _difference(study: Study, other: Study) -> str:
    def described(one: Study) -> list[str]:
        return [
            wording.model_name(one.model),
            *(wording.controls(one.model, one.probe) or ["no control"]),
            *wording.probe_settings(one).split(" · "),
            one.precision,
        ]

    differing = [part for part in described(study) if part not in described(other)]
    return ", ".join(differing) or "other settings"
