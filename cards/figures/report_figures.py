"""The report's other figures: the hypothesis, each region, the MDL blocks and learning."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from inductive_bias.analysis.studies import PairSummary, ProbeSummary, Study
from inductive_bias.cards import wording
from inductive_bias.cards.figures import curves, drawing
from inductive_bias.cards.figures.curves import SPURIOUS, TARGET, UNIFORM
from inductive_bias.cards.figures.sheet import Dashes, Panel, Scale, Series
from inductive_bias.metrics.correlation import Correlation
from inductive_bias.records import FinetuneRecord, Outcome
from inductive_bias.rows import Region

_REGIONS = {
    Region.S_ONLY: Series({}, drawing.VERMILION, "o"),
    Region.BOTH: Series({}, drawing.BLUE, "s", nudge=0.03),
    Region.NEITHER: Series({}, drawing.GREY, "^", nudge=-0.03),
    Region.T_ONLY: Series({}, drawing.GREEN, "D"),
}
_LEARNING_LINES: dict[Region, Dashes] = {Region.S_ONLY: "-", Region.T_ONLY: ":"}


def hypothesis_figure(study: Study, correlation: Correlation) -> Figure:
    """A pair with no point stays in the legend, which says why."""
    points = []
    for index, pair in enumerate(curves.by_ratio(study.pairs)):
        ratio, (lap, place) = pair.relative_extractability, divmod(index, len(curves.MARKERS))
        points.append(
            Series(
                {ratio: pair.average_f} if ratio else {},
                drawing.ratio_colour(ratio),
                curves.MARKERS[place],
                line="",
                hollow=bool(lap % 2),
                label=curves.legend_label(pair, wording.failed_rates(pair)),
            )
        )
    ratios = [ratio for point in points for ratio in point.points]
    low, high = min([0.5, *ratios]) / 1.3, max([2.0, *ratios]) * 1.3
    lowest = min([0.65, *(pair.average_f for pair in study.pairs if pair.average_f is not None)])
    sheet = curves.headed_sheet(study, 8)
    sheet.write(wording.correlation_words(correlation))
    sheet.plots(
        [Panel("", points, Scale.linear(lowest, 1, bins=5))],
        Scale.log(low, high, (1, 2, 5) if high / low < 500 else (1,)),
        ("relative extractability, MDL(s) / MDL(t)", "average F"),
        columns=1,
        height=2.9,
        legend_beside=2.9,
    )
    return sheet.figure()


def _tuning_settings(study: Study) -> tuple[Study, str]:
    settings = f"{wording.method_words(study.adaptation)} · {wording.protocol_name(study)}"
    return replace(study, probe=None), settings


def tested_regions(study: Study) -> list[Region]:
    cells = study.rate_summaries
    return [region for region in _REGIONS if any(cell.error(region) is not None for cell in cells)]


def regions_figure(study: Study) -> Figure:
    styles = {region: _REGIONS[region] for region in tested_regions(study)}
    panels = [
        Panel(
            wording.plain(pair.pair),
            [
                style._replace(points={rate.rate: rate.error(region) for rate in pair.rates})
                for region, style in reversed(styles.items())
            ],
            curves.ERRORS,
            wording.failed_rates(pair) + wording.t_only_gaps(pair),
        )
        for pair in study.pairs
    ]
    across = Scale.even(study.rates)
    if len(study.rates) > 4:  # A small panel has no room for every label.
        across = across._replace(ticks=study.rates[::2])
    sheet = curves.a_panel_a_pair(
        *_tuning_settings(study), panels, across, ("s-only rate", "error")
    )
    sheet.key(style._replace(label=wording.region_words(name)) for name, style in styles.items())
    return sheet.figure()


def _bits_a_row(probe: ProbeSummary) -> dict[float, float]:
    costs: dict[float, list[float]] = defaultdict(list)
    for record in probe.records if probe.outcome is Outcome.OK else ():
        for block in record.result.blocks:
            costs[block.end].append(block.bits / (block.end - block.start))
    return {end: fmean(costs[end]) for end in sorted(costs)}


def blocks_panel(pair: PairSummary) -> Panel:
    probes = {"s": pair.spurious, "t": pair.target}
    spurious, target = map(_bits_a_row, probes.values())
    ends = sorted(spurious | target)
    guessing = dict.fromkeys(ends[:1] + ends[-1:], 1.0)
    lines = ((UNIFORM, guessing), (SPURIOUS, spurious), (TARGET, target))
    return Panel(
        wording.plain(pair.pair),
        [style._replace(points=points, label="") for style, points in lines],
        Scale.linear(0, max([1, *spurious.values(), *target.values()])),
        [f"{n} probe {p.outcome.words}" for n, p in probes.items() if p.outcome is not Outcome.OK],
    )


def blocks_figure(study: Study) -> Figure:
    panels = list(map(blocks_panel, study.pairs))
    ends = [end for panel in panels for series in panel.series for end in series.points] or [1]
    across = Scale.log(min(ends) / 1.1, max(ends) * 1.1)
    labels = ("last row of the block", "bits a row")
    sheet = curves.a_panel_a_pair(study, wording.probe_settings(study), panels, across, labels)
    sheet.key([SPURIOUS, TARGET, UNIFORM])
    return sheet.figure()


def _curve(record: FinetuneRecord, region: Region) -> dict[float, float]:
    scored = (point for point in record.result.curve if region in point.test_error)
    return {point.step: point.test_error[region] for point in scored}


def _learning_curves(
    pair: PairSummary, region: Region = Region.S_ONLY
) -> Iterator[tuple[float, dict[float, float]]]:
    for rate in pair.rates:
        found = (_curve(record, region) for record in rate.records if rate.outcome is Outcome.OK)
        yield from ((rate.rate, curve) for curve in found if curve)


def has_learning_curves(study: Study) -> bool:
    return any(next(_learning_curves(pair), None) for pair in study.pairs)


def learning_figure(study: Study) -> Figure:
    """One line a seed, since seeds stop at different steps."""
    last = max(len(study.rates) - 1, 1)
    colours = {
        rate: to_hex(colormaps["viridis"](0.85 * index / last))
        for index, rate in enumerate(study.rates)
    }
    panels = [
        Panel(
            wording.plain(pair.pair),
            [
                Series(curve, colours[rate], "." if len(curve) == 1 else "", line)
                for region, line in _LEARNING_LINES.items()
                for rate, curve in _learning_curves(pair, region)
            ],
            curves.ERRORS,
            wording.failed_rates(pair) + wording.t_only_gaps(pair),
        )
        for pair in study.pairs
    ]
    steps = max([1, *(step for panel in panels for line in panel.series for step in line.points)])
    across, labels = Scale.linear(0, steps, bins=3), ("training step", "error")
    sheet = curves.a_panel_a_pair(*_tuning_settings(study), panels, across, labels)
    sheet.key(Series({}, colour, label=f"rate {rate:g}") for rate, colour in colours.items())
    sheet.key(
        Series({}, drawing.GREY, line=line, label=wording.region_words(region))
        for region, line in _LEARNING_LINES.items()
    )
    return sheet.figure()
