import random

import pytest

from inductive_bias.records import Probe
from inductive_bias.rows import Feature, Region, Row
from inductive_bias.sweeps.progress import DONE


@pytest.fixture(scope="module")
def rows():
    """The first word gives the label away."""
    draw, words = random.Random(0), ["aunt", "pilot", "doctor", "the", "of", "near", "who"]
    return [
        Row(
            " ".join([("bad", "good")[i % 2], *draw.choices(words, k=4)]),
            i % 2,
            (Region.S_ONLY, Region.BOTH)[i % 2],
        )
        for i in range(256)
    ]


@pytest.mark.parametrize("kind", ["finetuned", "linear", "mlp"])
def test_a_real_feature_compresses_and_shuffled_labels_do_not(experiment, rows, kind):
    built = experiment(epochs=8, learning_rate=3e-3)
    real, shuffled = (
        built.complete(
            *built.probe_tasks("p", "1", Feature.TARGET, rows, [0], Probe(kind, 2, "mean", shuffle))
        ).result
        for shuffle in (False, True)
    )
    assert real.uniform_bits == 256
    assert real.mdl_bits < 256 / 1.5
    assert 0.95 * 256 < shuffled.mdl_bits < 1.1 * 256
    assert sum(block.bits for block in real.blocks) == pytest.approx(real.mdl_bits)
    assert [block.start for block in real.blocks] == [0, *(b.end for b in real.blocks[:-1])]
    assert real.blocks[-1].end == 256


def test_each_seed_and_layer_reuses_one_pass_over_the_rows(experiment, rows):
    built, passes = experiment(), []
    built.tell = lambda _, rows: passes.append(0 if rows == DONE else rows)
    for layer, seed in [(0, 0), (1, 0), (2, 1)]:
        probe = Probe("linear", layer, "mean")
        built.complete(built.probe_tasks("p", "1", Feature.TARGET, rows, [seed], probe)[0])
    assert 3 * sum(passes) == pytest.approx(len({row.sentence for row in rows}))
