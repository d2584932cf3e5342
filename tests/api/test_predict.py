import json
import math
from dataclasses import replace
from itertools import product

import pytest
from record_factory import finetune_record, probe_record, store_records, sweep_records

import inductive_bias
from inductive_bias.analysis.forecasting import Basis
from inductive_bias.analysis.studies import group_studies
from inductive_bias.cards.terminal.predictions import Predictions, skill_lines
from inductive_bias.cli import main
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.records import Adaptation, ModelIdentity, Outcome, Probe
from inductive_bias.records.store import Store
from inductive_bias.rows import Feature
from inductive_bias.settings.presets import PRESETS

QUICK, LEAN = PRESETS["quick"].protocol, PRESETS["lean"].protocol
KINDS = ("one_pass", "linear")
RATIOS = {f"{'abc'[n % 3]}/pair{n}": 0.04 * 1.6**n for n in range(12)}


def records(**changes):
    return sweep_records(RATIOS, **{"protocol": QUICK} | changes)


def test_only_the_probes_run_and_the_forecast_follows_the_fit(tiny_checkpoint, tmp_path, capsys):
    stored = store_records(tmp_path / "stored", records())
    flags = ["--pairs", "sva/lexical", "--fit-on", str(stored), "--out", str(tmp_path / "out")]
    flags += ["--preset", "quick"]
    assert main(["predict", tiny_checkpoint(), *flags, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert {record.kind for record in Store(tmp_path / "out").records()} == {"probe"}
    (pair,) = printed["pairs"]
    expected = Basis.of(records(), QUICK, "linear").average_f.forecast(
        (pair["relative_extractability"],)
    )
    assert pair["average_f"] == {"value": expected.value, "interval": [expected.low, expected.high]}
    assert printed["fit"]["average_f"]["held_out"]["beats_guessing"]
    assert main(["predict", tiny_checkpoint(), *flags]) == 0
    table = capsys.readouterr().out
    assert "NO BETTER" not in table
    assert "`--rates 0 0.01 0.1 0.5`" in table


def test_by_default_it_fits_on_the_shipped_results_on_todays_rows(tiny_checkpoint, tmp_path):
    found = inductive_bias.predict(tiny_checkpoint(), pairs="sva/lexical", out=tmp_path).to_dict()
    assert found["protocol"]["name"] == "lean"
    assert not found["fit"]["superseded"]
    assert found["fit"]["average_f"]["held_out_models"]["beats_guessing"]


def test_replaced_rows_are_fitted_on_only_at_need_and_never_beside_todays():
    ratios = dict(zip((pair for pair in PAIRS if "gap/" in pair), RATIOS.values(), strict=False))
    old = sweep_records(ratios, protocol=QUICK, model="old", data_version="1.0.0")
    new = sweep_records(dict(list(ratios.items())[:5]), protocol=QUICK, model="new")
    assert "superseded data" in skill_lines(Basis.of(old, QUICK, "linear"))[-1]
    basis = Basis.of(old + new, QUICK, "linear")
    assert ([model.name for model in basis.models], basis.superseded) == (["new"], False)


def test_a_higher_ratio_forecasts_less_evidence_and_never_solved_stays_in_the_fit():
    basis = Basis.of(records(), QUICK, "linear")
    assert len(basis.evidence_step.points) == 12
    assert basis.evidence((0.01,)).value == math.inf
    assert basis.evidence((7,)).value == 0.01


def test_it_says_so_when_the_ratio_tells_nothing():
    tuned = [record for record in records() if record.kind == "finetune"]
    # Each dataset's ratios run the other way from the last one's, or not at all.
    bits = [200 * (1.3, 1 / 1.3, 1)[n % 3] ** (n - 6) for n in range(12)]
    probes = [
        probe_record(
            pair, feature, spurious if feature is Feature.SPURIOUS else 200, protocol=QUICK
        )
        for pair, spurious in zip(RATIOS, bits, strict=True)
        for feature in Feature
    ]
    assert "NO BETTER" in skill_lines(Basis.of(tuned + probes, QUICK, "linear"))[2]


@pytest.mark.parametrize(
    ("stored", "for_lstm", "fitted"),
    [
        (["acme/encoder", "glove-lstm"], False, ["acme/encoder"]),
        (["acme/encoder", "glove-lstm"], True, ["glove-lstm"]),
        (["glove-lstm"], False, ["glove-lstm"]),
        (["acme/encoder"], True, ["acme/encoder"]),
    ],
)
def test_lstms_and_pretrained_models_stand_in_for_each_other_only_at_need(stored, for_lstm, fitted):
    found = [record for model in stored for record in records(model=model)]
    assert [model.name for model in Basis.of(found, QUICK, "linear", for_lstm).models] == fitted


def test_the_command_fits_on_models_of_the_kind_it_was_given(tiny_checkpoint, tmp_path):
    stored = store_records(tmp_path / "stored", records() + records(model="lstm"))
    for model, fitted in ((tiny_checkpoint(), "acme/encoder"), ("lstm", "lstm")):
        found = inductive_bias.predict(
            model, pairs="toy/contains_1", preset="quick", fit_on=stored, out=tmp_path
        )
        assert [each["name"] for each in found.to_dict()["fit"]["models"]] == [fitted]


def test_it_says_so_when_other_models_results_on_the_pair_are_the_better_guess():
    twins = records() + records(model="acme/twin")
    *_, heading, f, _ = skill_lines(Basis.of(twins, QUICK, "linear"))
    assert heading == "With one model held out at a time:"
    assert "NO BETTER than the pair's mean over the other models." in f
    assert "one model, so nothing" in skill_lines(Basis.of(records(), QUICK, "linear"))[-1]


@pytest.mark.parametrize(("outcome", "f"), [(Outcome.DID_NOT_FIT, 2 / 3), (Outcome.DIVERGED, 0)])
def test_a_failed_run_counts_as_in_a_suites_score(outcome, f):
    failed = finetune_record("a/pair0", 0.5, 1, outcome=outcome, protocol=QUICK)
    basis = Basis.of([*records(rates=(0.5,)), failed], QUICK, "linear")
    assert len(basis.average_f.points) == 12
    assert basis.average_f.points[0].value == pytest.approx(f)
    assert skill_lines(basis)[-1].startswith("In 1 of those results some training did not fit")


def test_the_one_pass_fit_tells_two_hard_features_from_two_easy_ones():
    shared, found = {"protocol": LEAN}, []
    for (spurious, target), pair in zip(product((100, 400, 1000), repeat=2), RATIOS, strict=False):
        found.append(finetune_record(pair, 0.1, target / 1000, **shared))
        for feature, bits in ((Feature.SPURIOUS, spurious), (Feature.TARGET, target)):
            found += [probe_record(pair, feature, bits, probe=Probe(k), **shared) for k in KINDS]

    def easy_less_hard(kind):
        basis = Basis.of(found, LEAN, kind)
        easy, hard = (
            basis.average_f.forecast(basis.predictors(pair)).value
            for name in ("a/pair0", "c/pair8")
            for pair in basis.pairs
            if pair.pair == name
        )
        return easy - hard

    assert list(map(easy_less_hard, KINDS)) == [pytest.approx(2 / 2.1 - 2 / 3, abs=0.02), 0]


@pytest.mark.parametrize(
    "change",
    [
        {"protocol": PRESETS["standard"].protocol},
        {"protocol": replace(QUICK, max_epochs=1)},
        {"adaptation": Adaptation("head")},
        {"probe": Probe("mlp")},
        {"probe": Probe(shuffled_labels=True)},
        {"model": ModelIdentity("acme/encoder", "a", random_weights=True)},
    ],
)
def test_other_protocols_and_controls_never_enter_the_fit(change, tmp_path):
    stored = store_records(tmp_path, records(**change))
    with pytest.raises(inductive_bias.InputError, match="the results hold 0"):
        inductive_bias.predict("acme/never-loaded", preset="quick", fit_on=stored)


def test_a_target_that_the_probe_missed_is_forecast_from_others_that_it_missed():
    found, shared = [], {"protocol": LEAN}
    for index, pair in enumerate(RATIOS):
        # Guessing costs 2,000 bits here.
        target, error = (1850 + 10 * index, 1) if index % 2 else (1800 - 150 * index, 0)
        found.append(finetune_record(pair, 0.1, error, **shared))
        for feature, bits in ((Feature.SPURIOUS, 100 + index), (Feature.TARGET, target)):
            found.append(probe_record(pair, feature, bits, probe=Probe("one_pass"), **shared))
    (study,) = group_studies(found)
    shown = Predictions(study, (0,), Basis.of(found, LEAN, "one_pass"))
    missed = sorted(list(RATIOS)[1::2])
    for pair in shown.to_dict()["pairs"]:
        assert pair["from_spurious_alone"] is (pair["pair"] in missed)
        assert pair["average_f"]["value"] == pytest.approx(2 / 3 if pair["pair"] in missed else 1)
    assert f"vary widely: {', '.join(missed)}." in repr(shown)
