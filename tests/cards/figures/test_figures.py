import math
import sys
from collections import defaultdict

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.text import Text
from record_factory import finetune_record, probe_record, sweep_records

from inductive_bias.analysis.studies import group_studies
from inductive_bias.cards.figures import curves, drawing, layers
from inductive_bias.records import ModelIdentity, Outcome, Probe
from inductive_bias.rows import Feature


def words(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def main_figure(records):
    return curves.error_figure(*group_studies(records))


def curves_of(figure):
    """Each line's legend entry is a later line in its style, with one marker."""
    lines = [line for line in figure.findobj(Line2D) if line.get_marker()]
    return [line for line in lines if line.get_markevery() is None]


def test_a_high_ratio_is_blue_and_a_low_one_red():
    high, low = curves_of(main_figure(sweep_records({"sva/low": 0.05, "sva/high": 20})))
    assert np.dot(to_rgb(low.get_color()), (-1, 0, 1)) < -0.4
    assert np.dot(to_rgb(high.get_color()), (-1, 0, 1)) > 0.4


def test_points_lie_on_their_ticks_and_failed_cells_are_gaps_with_words():
    figure = main_figure(
        [
            finetune_record(rate=0, s_only_error=0.5),
            finetune_record(rate=0.1, outcome=Outcome.DIVERGED),
            finetune_record(rate=0.2, outcome=Outcome.DID_NOT_FIT),
            finetune_record(rate=0.3, s_only_error=1),
        ]
    )
    (line,) = curves_of(figure)
    at = {text.get_text(): text.get_position() for text in figure.findobj(Text)}
    np.testing.assert_allclose(line.get_ydata(), [at["0.5"][1], math.nan, math.nan, at["1"][1]])
    np.testing.assert_allclose(line.get_xdata(), [at[x][0] for x in ("0", "0.1", "0.2", "0.3")])
    assert "probe not run) · diverged at 0.1 · did not fit at 0.2" in " ".join(words(figure))


def test_twenty_pairs_are_split_into_panels_whose_lines_all_differ():
    names = [f"{dataset}/{n}" for dataset, size in (("a", 13), ("b", 7)) for n in range(size)]
    panels = defaultdict(list)
    for line in curves_of(main_figure(sweep_records(dict.fromkeys(names, 1)))):
        panels[line.get_xdata()[0] // 3, line.get_ydata()[0]].append(line.get_marker())
    assert sum(map(len, panels.values())) == 20
    assert all(len(set(markers)) == len(markers) <= 5 for markers in panels.values())


def test_controls_are_marked():
    control = {"model": ModelIdentity("m", "r", None, True), "probe": Probe(shuffled_labels=True)}
    figure = main_figure(sweep_records({"sva/lexical": 1}, **control))
    assert "m [control: random weights] [control: shuffled labels]" in words(figure)


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_no_outside_state_matters_to_a_figure(kind, start):
    (study,) = group_studies(sweep_records({"sva/$\\frac$\x00": 1}, model="$\\oops$"))

    def drawn():
        with drawing.house_style():
            return drawing.figure_bytes(curves.error_figure(study), kind)

    had_pyplot, first = "matplotlib.pyplot" in sys.modules, drawn()
    with matplotlib.rc_context({"font.size": 30}):
        assert drawn() == first
        assert matplotlib.rcParams["font.size"] == 30
    assert first.startswith(start)
    assert ("matplotlib.pyplot" in sys.modules) == had_pyplot


def test_layers_are_in_numeric_order_and_a_missing_probe_is_named():
    records = [probe_record(mdl_bits=100 + layer, probe=Probe(layer=layer)) for layer in (0, 2, 10)]
    figure = layers.layer_figure(group_studies(records))
    _, target = curves_of(figure)
    for drawn in (target.get_xdata(), target.get_ydata()):
        assert (drawn[1] - drawn[0]) / (drawn[2] - drawn[0]) == pytest.approx(2 / 10)
        assert drawn[0] < drawn[2]
    assert "s not run at layer 2" in words(figure)


def test_block_curves_are_in_bits_a_row_averaged_over_seeds():
    records = [probe_record(mdl_bits=bits, seed=seed) for seed, bits in enumerate((100, 300))]
    records.append(probe_record(feature=Feature.SPURIOUS, outcome=Outcome.DIVERGED))
    (study,) = group_studies(records)
    guessing, _, curve = curves.blocks_panel(*study.pairs).series
    assert np.diff([0, *curve.points]) @ list(curve.points.values()) == pytest.approx(200)
    assert set(guessing.points.values()) == {1}
    assert "s probe diverged" in words(curves.blocks_figure(study))
