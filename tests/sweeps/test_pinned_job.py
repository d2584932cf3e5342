"""One tiny `lean` job of each kind, pinned, so that no change moves the study's numbers unnoticed.

A change that must move them raises `ALGORITHM_VERSION`, and the suites' versions with it.
"""

import hashlib
from dataclasses import replace

import pytest

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import probe_rows, task_splits
from inductive_bias.records import fingerprint, stored_form
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.rows import Region, content_hash
from inductive_bias.settings import ModelSettings, RunSettings
from inductive_bias.settings.presets import PRESETS, Preset
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.pair_rows import PairRows
from inductive_bias.sweeps.plans import plan_pair, planned
from inductive_bias.trainers.choices import parse_settings
from inductive_bias.trainers.learners.course import Course
from inductive_bias.trainers.learners.labelled import LabelledRows

(PAIR,) = resolve_pairs(["sva/lexical"])


@pytest.fixture(scope="module")
def experiment(tiny_checkpoint, tmp_path_factory):
    settings = {"model": tiny_checkpoint(), "preset": "lean", "precision": "fp32"}
    settings |= {"learning_rate": 5e-3, "out": tmp_path_factory.mktemp("out")}
    return Experiment(parse_settings(ModelSettings, settings))


def test_the_preset():
    assert fingerprint(stored_form(PRESETS["lean"])) == "05723b9e5ec2f6d4473a"


def test_a_suite_plans_the_same_jobs_whatever_lean_becomes(tiny_checkpoint, tmp_path, monkeypatch):
    def keys(**given):
        given |= {"model": tiny_checkpoint(), "precision": "fp32", "out": tmp_path}
        settings = parse_settings(RunSettings, given)
        with planned(settings, PairRows.build_all(settings, settings.chosen_rates)) as plan:
            return {task.job.key for task in plan.tasks}

    of_suite, of_lean = keys(suite="core@1"), keys(preset="lean", pairs="sva/lexical")
    assert (len(of_suite), len(of_lean)) == (8 * 5, 5)
    assert of_lean < of_suite
    protocol = replace(PRESETS["quick"].protocol, name="lean")
    changed = Preset(protocol, 1e-3, 1e-3, probe="linear", rates=(0.2,), seeds=(4, 5))
    monkeypatch.setitem(PRESETS, "lean", changed)
    assert keys(suite="core@1") == of_suite
    assert keys(preset="lean", pairs="sva/lexical").isdisjoint(of_suite)


def test_a_fine_tunes_row_order_and_result(experiment):
    splits = task_splits(PAIR, 0, train_rows=512, validation_rows=16, test_rows=8)
    (task,) = experiment.finetune_tasks("p", "1", 0, splits, [0])
    course = Course(task.job, LabelledRows.of(splits.train))
    loader = experiment.runner.recipe.learner(course).get_train_dataloader()
    order = [row for _ in range(2) for batch in loader for row in batch["step"].rows]
    assert hashlib.sha256(repr(order).encode()).hexdigest()[:12] == "d01a8686d6bb"
    result = experiment.complete(task).result
    assert (result.steps, result.rows_trained) == (96, pytest.approx(1524, abs=10))
    losses = [point.train_loss_nats for point in result.curve[:3]]
    assert losses == pytest.approx([0.59654, 0.03615, 0.00507], abs=2e-3)


def test_a_one_pass_probe(experiment):
    result = experiment.probe(
        "p", "1", "spurious", probe_rows(PAIR, "spurious", rows=600), 0
    ).result
    assert result.mdl_bits == pytest.approx(241.01, abs=1)


def test_t_only_rows_are_scored_and_the_key_is_that_of_the_shipped_records(experiment):
    splits = task_splits(PAIR, 0.5, validation_rows=200)
    (task,) = plan_pair(experiment, PairRows(PAIR, {}, {0.5: splits}), ()).tasks
    assert task.splits == splits
    shipped = read_records([SHIPPED_RESULTS / "records/distilbert-distilbert-base-uncased.jsonl"])
    assert task.job.data_hash in {record.job.data_hash for record in shipped}
    few = task_splits(PAIR, 0, train_rows=32, validation_rows=16, test_rows=8)
    counts = experiment.finetune("p", "1", 0, few, 0).result.test
    assert {region: each.rows for region, each in counts.items()} == dict.fromkeys(Region, 8)


def test_the_key_of_a_lesson_or_an_audit_holds_all_its_rows(experiment):
    splits = task_splits(PAIR, 0, train_rows=32, validation_rows=16, test_rows=8)
    (task,) = experiment.finetune_tasks("lesson/p", "1", 0, splits, [0])
    assert task.job.data_hash == content_hash(*splits)
