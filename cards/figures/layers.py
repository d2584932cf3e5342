"""MDL by layer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from matplotlib.figure import Figure

from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.cards import wording
from inductive_bias.cards.figures.curves import SPURIOUS, TARGET, UNIFORM, a_panel_a_pair
from inductive_bias.cards.figures.sheet import Panel, Scale

_FEATURES = {"s": SPURIOUS._replace(marker="s"), "t": TARGET._replace(marker="o")}


def _panel(name: str, layers: Mapping[float, PairSummary]) -> Panel:
    records = [r for pair in layers.values() for probe in pair.probes for r in probe.records]
    guessing = max((record.result.uniform_bits for record in records), default=None)
    lines, notes = [UNIFORM.through(dict.fromkeys(sorted(layers), guessing))], []
    for side, (feature, style) in enumerate(_FEATURES.items()):
        probes = {layer: pair.probes[side] for layer, pair in sorted(layers.items())}
        bits = {layer: probe.mdl_bits for layer, probe in probes.items()}
        lines.append(style.through(bits))
        notes += [f"{feature} {probes[n].outcome.words} at layer {n}" for n in bits if not bits[n]]
    highest = max(bits or 1 for line in lines for bits in line.points.values())
    return Panel(wording.plain(name), lines, Scale.linear(0, highest), notes)


def layer_figure(studies: Sequence[Study]) -> Figure:
    """Of studies that differ only in their probe's layer."""
    by_pair: dict[str, dict[float, PairSummary]] = defaultdict(dict)
    for study in studies:
        for pair in study.pairs:
            by_pair[pair.pair][(study.probe and study.probe.layer) or 0] = pair
    panels = [_panel(name, layers) for name, layers in by_pair.items()]
    deepest = int(max(map(max, by_pair.values())))
    across = Scale.even(range(deepest + 1))._replace(ticks=range(0, deepest + 1, deepest // 7 + 1))
    first = replace(studies[0], probe=studies[0].probe and replace(studies[0].probe, layer=None))
    labels = ("layer (0 is the embeddings)", "MDL (bits)")
    key = [*_FEATURES.values(), UNIFORM]
    return a_panel_a_pair((first, wording.probe_settings(first)), panels, across, labels, key)
