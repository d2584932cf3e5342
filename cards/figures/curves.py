"""A study's figures: errors against rate, the hypothesis, the MDL blocks and learning."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary, ProbeSummary
from inductive_bias.cards import wording
from inductive_bias.cards.figures import drawing
from inductive_bias.cards.figures.sheet import Dashes, Panel, Scale, Series, Sheet
from inductive_bias.metrics.correlation import Correlation
from inductive_bias.records import Outcome
from inductive_bias.rows import Region

LINES_A_PANEL = 5
MARKERS = "os^Dv<>PXph"
_DASHES: tuple[Dashes, ...] = ("-", "--", "-", ":", "-.")
SPURIOUS = Series({}, drawing.VERMILION, line="--", label="s, the spurious feature")
TARGET = Series({}, drawing.BLUE, label="t, the target")
UNIFORM = Series({}, drawing.GREY, line=":", label="guessing")
_REGIONS = {
    Region.S_ONLY: Series({}, drawing.VERMILION, "o"),
    Region.BOTH: Series({}, drawing.BLUE, "s", nudge=0.03),
    Region.NEITHER: Series({}, drawing.GREY, "^", nudge=-0.03),
    Region.T_ONLY: Series({}, drawing.GREEN, "D"),
}
_LEARNING_LINES: dict[Region, Dashes] = {Region.S_ONLY: "-", Region.T_ONLY: ":"}
_ERRORS = Scale.linear(0, 1)
_COLOUR_KEY = "In brackets: MDL(s) / MDL(t). Blue: t is the easier feature. Red: s is."


def _by_ratio(pairs: Sequence[PairSummary]) -> list[PairSummary]:
    """Highest ratio first, and those without one last."""
    return sorted(pairs, key=lambda pair: -(pair.relative_extractability or -1))


def _legend_label(pair: PairSummary, notes: Sequence[str]) -> str:
    ratio = wording.ratio_words(pair)
    if pair.relative_extractability is None:
        ratio = f"no ratio: probe {ratio}"
    return " · ".join([f"{wording.plain(pair.pair)} ({ratio})", *notes])


def _headed_sheet(study: Study, settings: str | None = None, *, width: float) -> Sheet:
    sheet = Sheet(width)
    sheet.write(wording.study_title(study), size=11)
    sheet.write(settings or wording.study_settings(study), colour=drawing.GREY)
    return sheet


def a_panel_a_pair(
    heading: tuple[Study, str],
    panels: Sequence[Panel],
    across: Scale,
    labels: tuple[str, str],
    *keys: Iterable[Series],
) -> Figure:
    columns = min(len(panels), 5)
    sheet = _headed_sheet(*heading, width=max(0.4 + 2 * columns, 5))
    sheet.plots(panels, across, labels, columns, height=0.9 if columns > 2 else 1.8)
    for key in keys:
        sheet.key(key)
    return sheet.figure()


def _in_panels(pairs: Sequence[PairSummary]) -> Iterator[list[PairSummary]]:
    """Few enough in each to tell apart, and of one dataset unless all fit in one."""
    if len(pairs) <= LINES_A_PANEL:
        yield _by_ratio(pairs)
        return
    for _, same in groupby(sorted(pairs, key=lambda p: p.dataset), lambda p: p.dataset):
        ordered = _by_ratio(list(same))
        each = math.ceil(len(ordered) / math.ceil(len(ordered) / LINES_A_PANEL))
        yield from (ordered[start : start + each] for start in range(0, len(ordered), each))


def _errors(pair: PairSummary, region: Region) -> dict[float, float | None]:
    return {rate.rate: rate.error(region) for rate in pair.rates}


def _notes(pair: PairSummary, region: Region) -> list[str]:
    if region is Region.T_ONLY:
        return wording.failed_rates(pair) + wording.t_only_gaps(pair)
    rejecting = wording.rates_words(rate.rate for rate in pair.rates if rate.rejects_good_rows)
    return wording.failed_rates(pair) + [f"meaningless at {rejecting}"] * bool(rejecting)


def _lines(pairs: Sequence[PairSummary], region: Region) -> Iterator[Series]:
    for index, pair in enumerate(pairs):
        ratio = pair.relative_extractability
        yield Series(
            _errors(pair, region),
            drawing.ratio_colour(ratio),
            MARKERS[index],
            _DASHES[index],
            label=_legend_label(pair, _notes(pair, region)),
            nudge=0.04 * (index - (len(pairs) - 1) / 2),
        )


def error_figure(study: Study) -> Figure:
    """The paper's main figure: error against rate, one line a pair."""
    groups = list(_in_panels(study.pairs))
    columns = min(len(groups), 3)
    sheet = _headed_sheet(study, width=(7, 7.4, 10)[columns - 1])
    sheet.write(_COLOUR_KEY, colour=drawing.GREY)
    cells = study.rate_summaries
    if any(rate.rejects_good_rows for rate in cells):
        sheet.write("Meaningless: the model also rejects many good rows.", colour=drawing.GREY)
    notes = [] if study.rates else [f"fine-tuning {Outcome.NOT_RUN.words}"]
    for region in (Region.S_ONLY, Region.T_ONLY):
        if region is Region.T_ONLY and all(rate.error(region) is None for rate in cells):
            gaps = (gap for pair in study.pairs for gap in wording.t_only_gaps(pair))
            sheet.write("; ".join(sorted(set(gaps))), colour=drawing.GREY)
            continue
        sheet.plots(
            [Panel("", list(_lines(pairs, region)), _ERRORS, notes) for pairs in groups],
            Scale.even(study.rates),
            ("s-only rate in training", f"{wording.region_words(region)} error"),
            columns,
            height=1.7 if columns > 1 else 2.4,
            legend_beside=2.7 * (columns == 1),
        )
    return sheet.figure()


def hypothesis_figure(study: Study, correlation: Correlation) -> Figure:
    """A pair with no point stays in the legend, which says why."""
    points = []
    for index, pair in enumerate(_by_ratio(study.pairs)):
        ratio, (lap, place) = pair.relative_extractability, divmod(index, len(MARKERS))
        points.append(
            Series(
                {ratio: pair.average_f} if ratio else {},
                drawing.ratio_colour(ratio),
                MARKERS[place],
                line="",
                hollow=bool(lap % 2),
                label=_legend_label(pair, wording.failed_rates(pair)),
            )
        )
    ratios = [ratio for point in points for ratio in point.points]
    low, high = min([0.5, *ratios]) / 1.3, max([2.0, *ratios]) * 1.3
    lowest = min([0.65, *(pair.average_f for pair in study.pairs if pair.average_f is not None)])
    sheet = _headed_sheet(study, width=8)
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


def _error_panels(
    study: Study, lines: Sequence[Sequence[Series]], across: Scale, label: str, *keys: list[Series]
) -> Figure:
    """`lines` has those of each pair. The heading names no probe, since none moves these."""
    panels = [
        Panel(wording.plain(pair.pair), own, _ERRORS, _notes(pair, Region.T_ONLY))
        for pair, own in zip(study.pairs, lines, strict=True)
    ]
    settings = f"{wording.method_words(study.adaptation)} · {wording.protocol_name(study)}"
    heading = replace(study, probe=None), settings
    return a_panel_a_pair(heading, panels, across, (label, "error"), *keys)


def regions_figure(study: Study) -> Figure | None:
    styles = {
        region: style._replace(label=wording.region_words(region))
        for region, style in _REGIONS.items()
        if any(cell.error(region) is not None for cell in study.rate_summaries)
    }
    if not styles:
        return None
    lines = [
        [styles[region].through(_errors(pair, region)) for region in reversed(styles)]
        for pair in study.pairs
    ]
    across = Scale.even(study.rates)
    if len(study.rates) > 4:  # A small panel has no room for every label.
        across = across._replace(ticks=study.rates[::2])
    return _error_panels(study, lines, across, "s-only rate", list(styles.values()))


def _learning_curves(
    pair: PairSummary, region: Region
) -> Iterator[tuple[float, dict[float, float]]]:
    for record in (r for rate in pair.rates if rate.outcome is Outcome.OK for r in rate.records):
        if scored := [point for point in record.result.curve if region in point.test_error]:
            yield record.job.rate, {point.step: point.test_error[region] for point in scored}


def learning_figure(study: Study) -> Figure | None:
    """One line a seed, since seeds stop at different steps."""
    if not any(any(_learning_curves(pair, Region.S_ONLY)) for pair in study.pairs):
        return None
    last = max(len(study.rates) - 1, 1)
    colours = {
        rate: to_hex(colormaps["viridis"](0.85 * index / last))
        for index, rate in enumerate(study.rates)
    }
    lines = [
        [
            Series(curve, colours[rate], "." if len(curve) == 1 else "", line)
            for region, line in _LEARNING_LINES.items()
            for rate, curve in _learning_curves(pair, region)
        ]
        for pair in study.pairs
    ]
    steps = max([1, *(step for own in lines for line in own for step in line.points)])
    rates = [Series({}, colour, label=f"rate {rate:g}") for rate, colour in colours.items()]
    regions = [
        Series({}, drawing.GREY, line=line, label=wording.region_words(region))
        for region, line in _LEARNING_LINES.items()
    ]
    across = Scale.linear(0, steps, bins=3)
    return _error_panels(study, lines, across, "training step", rates, regions)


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
    return Panel(
        wording.plain(pair.pair),
        [UNIFORM.through(guessing), SPURIOUS.through(spurious), TARGET.through(target)],
        Scale.linear(0, max([1, *spurious.values(), *target.values()])),
        [f"{n} probe {p.outcome.words}" for n, p in probes.items() if p.outcome is not Outcome.OK],
    )


def blocks_figure(study: Study) -> Figure:
    panels = list(map(blocks_panel, study.pairs))
    ends = [end for panel in panels for series in panel.series for end in series.points] or [1]
    across = Scale.log(min(ends) / 1.1, max(ends) * 1.1)
    heading, labels = (
        (study, wording.probe_settings(study)),
        ("last row of the block", "bits a row"),
    )
    return a_panel_a_pair(heading, panels, across, labels, [SPURIOUS, TARGET, UNIFORM])
