import json
import subprocess
import sys
import time

import pytest
from launchers import on_two_nodes, two_processes

from inductive_bias.cli import main
from inductive_bias.records.store import Store

SWEEP = (
    "--pairs npi/lexical --preset quick --epochs 3 --learning-rate 0.003 --train-rows 33 "
    "--validation-rows 5 --test-rows 11 --probe-rows 32 --json"
)


def results_in(folder):
    return {record.job.key: record.result for record in Store(folder).records()}


@pytest.fixture(scope="module")
def command(tiny_checkpoint):
    return ["run", tiny_checkpoint(), *SWEEP.split(), "--rates", "0", "0.5", "--seeds", *"0123"]


@pytest.fixture(scope="module")
def unbroken(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    assert main([*command, "--out", str(out)]) == 0
    return results_in(out)


def test_two_processes_share_the_jobs_and_give_the_same_records(ib, command, unbroken, tmp_path):
    done = ib(*command, launcher=two_processes())
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["pairs"][0]["pair"] == "npi/lexical"
    assert results_in(tmp_path / "ib-results") == unbroken
    assert len(unbroken) == 16


def test_after_kill_9_the_same_command_goes_on_to_the_same_numbers(ib, command, unbroken, tmp_path):
    store = Store(tmp_path / "ib-results")
    with subprocess.Popen(
        [sys.executable, "-m", "inductive_bias", *command],
        cwd=tmp_path,
        stderr=subprocess.DEVNULL,
    ) as process:
        while len(store.records()) < 10 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    survivors = store.records()
    assert 10 <= len(survivors) < len(unbroken)
    assert ib(*command).returncode == 0
    assert results_in(store.folder) == unbroken
    assert all(store.get(record.job) == record for record in survivors)


def test_a_job_over_two_nodes_counts_each_row_once_and_follows_one_process(
    tiny_checkpoint, tmp_path
):
    # Wide enough for its layers to be steered.
    model = tiny_checkpoint(
        hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0, intermediate_size=512
    )
    words = ["run", model, *SWEEP.split(), "--rates", "0.5"]
    assert on_two_nodes(["-m", "inductive_bias", *words, "--data-parallel"], tmp_path) == [0, 0]
    assert main([*words, "--out", str(tmp_path / "alone")]) == 0
    together, alone = (
        next(record for record in Store(tmp_path / name).records() if record.kind == "finetune")
        for name in ("ib-results", "alone")
    )
    assert together.provenance.processes == 2
    # 11 rows a region and 33 in all are odd, so neither splits evenly over the two processes.
    assert [counts.rows for counts in together.result.test.values()] == [11, 11, 11]
    assert together.result.test == alone.result.test
    for ours, reference in zip(together.result.curve, alone.result.curve, strict=True):
        assert ours.train_loss_nats == pytest.approx(reference.train_loss_nats, abs=1e-3)
        assert ours.validation_loss_nats == pytest.approx(reference.validation_loss_nats, abs=1e-3)


WATCH_THREADS = """
import atexit
import sys
from pathlib import Path

def look(when):
    names = [path.read_text() for path in Path("/proc/self/task").glob("*/comm")]
    sys.stdout.write(f"{when}: {any('gloo' in name for name in names)}\\n")

atexit.register(look, "at exit")  # Registered first, so it runs last.
from inductive_bias.cli import main

main()
look("after the run")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the threads' names from /proc.")
def test_no_thread_of_the_group_is_left_to_abort_the_exit(tiny_checkpoint, tmp_path):
    (tmp_path / "watch.py").write_text(WATCH_THREADS)
    run = ["run", tiny_checkpoint(), *SWEEP.split(), "--rates", "0.5", "--data-parallel"]
    words = [sys.executable, *two_processes(), "watch.py", *run]
    printed = subprocess.check_output(words, cwd=tmp_path, text=True, timeout=600)
    assert printed.count("after the run: True") == printed.count("at exit: False") == 2


COUNT_22_ROWS = """
import sys
import transformers
from inductive_bias import RegionTrainer, RegionTrainerConfig

model = transformers.AutoModelForSequenceClassification.from_pretrained(sys.argv[1])
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
config = RegionTrainerConfig("unused", eval_strategy="no", use_cpu=True, disable_tqdm=True)
rows = [{"sentence": "the " * n, "label": 0, "region": "s_only"} for n in range(22)]
found = RegionTrainer(model, config, processing_class=tokenizer).evaluate(rows)
counted = found["eval_s_only_true_negatives"] + found["eval_s_only_false_positives"]
sys.stdout.write(f"{counted} rows on {config.world_size} processes\\n")
"""


def test_22_test_rows_over_two_processes_count_as_22(tiny_checkpoint, tmp_path):
    (tmp_path / "count.py").write_text(COUNT_22_ROWS)
    words = [sys.executable, *two_processes(), "count.py", tiny_checkpoint()]
    printed = subprocess.check_output(words, cwd=tmp_path, text=True, timeout=600)
    assert printed.count("22 rows on 2 processes") == 2
