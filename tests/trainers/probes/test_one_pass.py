import numpy as np
import pytest
import torch

from inductive_bias.analysis.studies import group_studies
from inductive_bias.metrics.calibration import calibrate_online
from inductive_bias.rows import Region, Row
from inductive_bias.trainers.probes.probing import Probing
from inductive_bias.trainers.probes.trained import batches_with_replay


def easy_rows(count):
    kinds = [("bad", 0, Region.NEITHER), ("good", 1, Region.BOTH)]
    return [
        Row(f"{word} {' '.join(f'{number:03}')}", label, region)
        for number in range(count // 2)
        for word, label, region in kinds
    ]


@pytest.fixture
def probed(experiment):
    def build(kind="bert", **settings):
        return experiment(kind, **{"probe": "one_pass", "learning_rate": 3e-3} | settings)

    return build


@pytest.mark.parametrize("rows", [1, 16, 37, 200])
def test_each_row_is_new_once_and_replayed_only_later(rows):
    met = []
    for batch in batches_with_replay(rows, 16, seed=0):
        new = [row for row in batch if row not in met]
        assert new == list(range(len(met), min(rows, len(met) + 16)))
        assert len(set(batch)) == len(batch) == len(new) + min(48, len(met))
        met += new
    assert met == list(range(rows))


def test_a_rows_code_owes_nothing_to_its_own_label_or_to_later_ones(probed):
    built, rows = probed(), easy_rows(64)
    (task,) = built.probe_tasks("p", "1", "target", rows, [0], built.default_probe)
    flipped = [*rows[:32], *(row._replace(label=1 - row.label) for row in rows[32:])]
    codes = []
    for sent in (rows, flipped):
        probing = Probing(task.job, sent, built.runner.recipe, built.runner.features)
        logits = probing.logits_before_training(batches_with_replay(64, 8, seed=0))
        codes.append(calibrate_online(logits, probing.labels, 8))
    # Rows 32 to 39 share a batch, and are coded before any flipped label has been seen.
    np.testing.assert_array_equal(codes[0][:40], codes[1][:40])
    assert not np.allclose(codes[0][40:], codes[1][40:])


def test_an_easy_feature_compresses_and_shuffled_labels_do_not(probed):
    built, rows = probed(), easy_rows(400)
    labels = np.random.default_rng(0).permutation([row.label for row in rows])
    shuffled = [row._replace(label=int(label)) for row, label in zip(rows, labels, strict=True)]
    real, control = (built.probe("p", "1", "target", sent, 0).result for sent in (rows, shuffled))
    assert real.mdl_bits < 0.6 * 400
    assert 0.98 * 400 < control.mdl_bits < 1.04 * 400
    assert [block.start for block in real.blocks] == [0, *(b.end for b in real.blocks[:-1])]
    assert real.blocks[-1].end == real.uniform_bits == 400


def test_a_confident_start_costs_no_more_than_guessing():
    rng = np.random.default_rng(0)
    logits, labels = 50 * rng.normal(size=(64, 2)), rng.integers(2, size=64)
    bits = -calibrate_online(logits, labels, 16)[np.arange(64), labels].sum() / np.log(2)
    assert bits < 1.05 * 64


@pytest.mark.parametrize(
    ("kind", "method"),
    [("bert", "lora"), ("bert", "head"), ("llama", "top_layers"), ("gpt2", "text_to_text")],
)
def test_it_trains_by_the_runs_method(probed, monkeypatch, kind, method):
    built, trained = probed(kind, method=method), []
    make = torch.optim.AdamW.__init__

    def spy(optimizer, groups, **options):
        trained.append(sum(len(group["params"]) for group in groups))
        make(optimizer, groups, **options)

    monkeypatch.setattr(torch.optim.AdamW, "__init__", spy)
    record = built.probe("p", "1", "target", easy_rows(32), 0)
    scorer = built.scorer()
    model = scorer.model
    assert record.job.probe.adaptation.method == method
    assert trained == [sum(weight.requires_grad for weight in model.parameters())]


def test_a_probe_by_one_method_is_not_set_beside_another_methods_fine_tunes(probed, splits):
    records = []
    for method in ("full", "head"):
        built = probed(method=method, epochs=1)
        records.append(built.probe("p", "1", "target", easy_rows(16), 0))
        records.append(built.finetune("p", "1", 0.25, splits, 0))
    paired = [(s.adaptation.method, s.probe.adaptation.method) for s in group_studies(records)]
    assert paired == [("full", "full"), ("head", "head")]
    assert {s.adaptation is None for s in group_studies(records[:3])} == {True, False}
