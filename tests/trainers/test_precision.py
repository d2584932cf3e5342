"""The clock is scripted: no test here depends on how fast this machine is."""

import shutil
from pathlib import Path

import pytest
import torch

from inductive_bias.errors import InputError
from inductive_bias.sweeps.choices import read_precision
from inductive_bias.trainers import precision

FIXTURE = Path(__file__).parent / "fixtures" / "precision_v1.json"


@pytest.fixture
def timings(monkeypatch):
    def script(*seconds, hardware=True):
        left = list(seconds)
        monkeypatch.setattr(precision, "_multiplies_faster_in_bf16", lambda: hardware)
        monkeypatch.setattr(precision, "least_seconds", lambda work, _: (work(), left.pop(0))[1])

    return script


@pytest.mark.parametrize(
    ("seconds", "hardware", "name", "reason"),
    [
        ((1, 0.4), True, "bf16", "2.5 times as fast"),
        ((1, 0.9), True, "fp32", "only 1.11 times"),
        ((0.001,), True, "fp32", "too small"),
        ((), False, "fp32", "no fast bf16"),
    ],
)
def test_auto_says_which_and_why_and_the_record_holds_it(
    experiment, splits, timings, capsys, seconds, hardware, name, reason
):
    timings(*seconds, hardware=hardware)
    record = experiment(epochs=1).finetune("p", "1", 0.25, splits, 0)
    assert record.job.precision == name
    assert reason in record.provenance.precision_reason
    assert f"Precision is {name}: " in capsys.readouterr().err


def test_a_model_that_rounding_ruins_stays_in_fp32(experiment, timings):
    built = experiment()
    scorer = built.scorer()
    model = scorer.model
    # Offsets that the softmax cancels, as in Pythia's attention, leave bf16 no digits for the rest.
    with torch.no_grad():
        for layer in model.bert.encoder.layer:
            layer.attention.self.query.weight *= 30
            layer.attention.self.key.weight *= 30
            layer.attention.self.key.bias += 3000
    timings(1, 0.1)
    found = precision.measure_precision(scorer, ())
    assert found.name == "fp32"
    assert "cosine" in found.reason


def test_the_cosine_is_exact_for_a_large_model(experiment, timings, monkeypatch):
    built = experiment()
    scorer = built.scorer()
    # As in a real gradient, a few entries are large, and a float32 sum loses the many small ones.
    sizes = torch.randn(5_000_000, generator=torch.Generator().manual_seed(0)).mul(1.5).exp()
    # The noise is at right angles to the gradient, so the cosine is 1 / sqrt(1 + 0.15²).
    gradients = [torch.cat([sizes, sizes]), torch.cat([1.15 * sizes, 0.85 * sizes])]
    monkeypatch.setattr(precision, "_gradient", lambda _: gradients.pop(0))
    timings(1, 0.1)
    found = precision.measure_precision(scorer, ())
    assert found.name == "fp32"
    assert "cosine of 0.989 " in found.reason


def test_steps_are_timed_with_dropout_and_compared_without(
    experiment, splits, timings, monkeypatch
):
    built = experiment()
    scorer = built.scorer()
    model = scorer.model
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.5
    timings()
    seconds = [1, 0.4]
    monkeypatch.setattr(
        precision,
        "least_seconds",
        lambda work, _: (work(), seconds.pop(0) if model.training else 1)[1],
    )
    before = torch.get_rng_state()
    found = precision.measure_precision(scorer, splits.train[:16])
    assert "it is 2.5 times as fast" in found.reason
    assert torch.equal(torch.get_rng_state(), before)


def test_a_resumed_run_keeps_its_precision(experiment, splits, timings, tmp_path):
    timings(1, 0.4)
    first = experiment(epochs=1).finetune("p", "1", 0.25, splits, 0).job
    timings(hardware=False)
    assert experiment(epochs=1).job(splits) == first
    shutil.rmtree(tmp_path / "out" / "precision")
    assert experiment(epochs=1).job(splits) == first
    assert experiment(epochs=1, out=tmp_path / "other").job(splits).precision == "fp32"


def test_the_stored_choice_opens_and_a_later_or_damaged_one_is_named(tmp_path):
    assert read_precision(FIXTURE) == ("fp32", "this hardware has no fast bf16")
    for text, words in (('{"format_version": 2}', "Upgrade"), ("{", "damaged"), ("[]", "damaged")):
        (tmp_path / "choice.json").write_text(text)
        with pytest.raises(InputError, match=words):
            read_precision(tmp_path / "choice.json")
