"""The paper's main figure: error against rate, one line a pair."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from matplotlib.figure import Figure

from inductive_bias.analysis.studies import PairSummary, Study
from inductive_bias.cards import wording
from inductive_bias.cards.figures import drawing
from inductive_bias.cards.figures.sheet import Dashes, Panel, Scale, Series, Sheet
from inductive_bias.records import Outcome
from inductive_bias.rows import Region

LINES_A_PANEL = 5
MARKERS = "os^Dv<>PXph"
_DASHES: tuple[Dashes, ...] = ("-", "--", "-", ":", "-.")
SPURIOUS = Series({}, drawing.VERMILION, line="--", label="s, the spurious feature")
TARGET = Series({}, drawing.BLUE, label="t, the target")
UNIFORM = Series({}, drawing.GREY, line=":", label="guessing")
ERRORS = Scale.linear(0, 1)
RATE_LABEL = "s-only rate in training"
COLOUR_KEY = "In brackets: MDL(s) / MDL(t). Blue: t is the easier feature. Red: s is."


def by_ratio(pairs: Sequence[PairSummary]) -> list[PairSummary]:
    """Highest ratio first, and those without one last."""
    return sorted(pairs, key=lambda pair: -(pair.relative_extractability or -1))


def legend_label(pair: PairSummary, notes: Sequence[str]) -> str:
    ratio = wording.ratio_words(pair)
    if pair.relative_extractability is None:
        ratio = f"no ratio: probe {ratio}"
    return " · ".join([f"{wording.plain(pair.pair)} ({ratio})", *notes])


def headed_sheet(study: Study, width: float, settings: str | None = None) -> Sheet:
    sheet = Sheet(width)
    sheet.write(wording.study_title(study), size=11)
    sheet.write(settings or wording.study_settings(study), colour=drawing.GREY)
    return sheet


def a_panel_a_pair(
    study: Study, settings: str, panels: Sequence[Panel], across: Scale, labels: tuple[str, str]
) -> Sheet:
    columns = min(len(panels), 5)
    sheet = headed_sheet(study, max(0.4 + 2 * columns, 5), settings)
    sheet.plots(panels, across, labels, columns, height=0.9 if columns > 2 else 1.8)
    return sheet


def _in_panels(pairs: Sequence[PairSummary]) -> Iterator[list[PairSummary]]:
    """Few enough in each to tell apart, and of one dataset unless all fit in one."""
    if len(pairs) <= LINES_A_PANEL:
        yield by_ratio(pairs)
        return
    for _, same in groupby(sorted(pairs, key=lambda p: p.dataset), lambda p: p.dataset):
        ordered = by_ratio(list(same))
        each = math.ceil(len(ordered) / math.ceil(len(ordered) / LINES_A_PANEL))
        yield from (ordered[start : start + each] for start in range(0, len(ordered), each))


def _notes(pair: PairSummary, region: Region) -> list[str]:
    if region is Region.T_ONLY:
        return wording.failed_rates(pair) + wording.t_only_gaps(pair)
    rejecting = wording.rates_words(rate.rate for rate in pair.rates if rate.rejects_good_rows)
    return wording.failed_rates(pair) + [f"meaningless at {rejecting}"] * bool(rejecting)


def _lines(pairs: Sequence[PairSummary], region: Region) -> Iterator[Series]:
    for index, pair in enumerate(pairs):
        ratio = pair.relative_extractability
        yield Series(
            {rate.rate: rate.error(region) for rate in pair.rates},
            drawing.ratio_colour(ratio),
            MARKERS[index],
            _DASHES[index],
            label=legend_label(pair, _notes(pair, region)),
            nudge=0.04 * (index - (len(pairs) - 1) / 2),
        )


def error_figure(study: Study) -> Figure:
    groups = list(_in_panels(study.pairs))
    columns = min(len(groups), 3)
    sheet = headed_sheet(study, (7, 7.4, 10)[columns - 1])
    sheet.write(COLOUR_KEY, colour=drawing.GREY)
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
            [Panel("", list(_lines(pairs, region)), ERRORS, notes) for pairs in groups],
            Scale.even(study.rates),
            (RATE_LABEL, f"{wording.region_words(region)} error"),
            columns,
            height=1.7 if columns > 1 else 2.4,
            legend_beside=2.7 * (columns == 1),
        )
    return sheet.figure()
