"""`--jobs`. Workers join in only once they have started, so these tests hold the parent back."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from types import SimpleNamespace

import cloudpickle
import psutil
import pytest

import inductive_bias
from inductive_bias import InputError
from inductive_bias.records.store import Store
from inductive_bias.settings import RunSettings
from inductive_bias.sweeps import crew
from inductive_bias.sweeps.experiment import Experiment
from inductive_bias.sweeps.workers import side_by_side
from inductive_bias.trainers import memory
from inductive_bias.trainers.choices import parse_settings

SMALL = {"pairs": "npi/lexical", "preset": "quick", "epochs": 2, "rates": [0, 0.5], "seeds": [0, 1]}
SMALL |= {"train_rows": 32, "validation_rows": 4, "test_rows": 8, "probe_rows": 32}


def wait_for(is_so):
    deadline = time.monotonic() + 300
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def workers_of(process):
    return [child for child in process.children() if "sweeps.worker" in " ".join(child.cmdline())]


def share(folder, in_a_worker):
    """The chores that were done here, and those done in the worker."""
    heard = []

    def chore(number, context):
        if callable(context):
            context(number)
            in_a_worker()
            (folder / str(number)).touch()
        else:
            context.wait()
            context.done.append(number)

    here = SimpleNamespace(wait=lambda: wait_for(lambda: heard), done=[])
    chores = [partial(chore, number) for number in range(4)]
    side_by_side(chores, here, cloudpickle.dumps(lambda tell: tell), 1, {}, heard.append)
    assert not workers_of(psutil.Process())
    return here.done, [int(path.name) for path in folder.iterdir()]


def test_each_chore_is_done_once_whatever_a_worker_prints(tmp_path):
    here, there = share(tmp_path, lambda: print("noise"))
    assert there
    assert sorted(here + there) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("fault", "reason"), [(lambda: os._exit(9), "exit status 9"), (lambda: 1 / 0, "ZeroDivision")]
)
def test_the_chore_of_a_worker_that_dies_or_fails_is_done_here(tmp_path, capsys, fault, reason):
    here, there = share(tmp_path, fault)
    assert (sorted(here), there) == ([0, 1, 2, 3], [])
    assert reason in capsys.readouterr().err


BUSY = """
import pathlib, signal, time, cloudpickle
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
from inductive_bias.sweeps.workers import side_by_side
def chore(name):
    pathlib.Path(name).touch()
    time.sleep(90)
side_by_side([chore] * 3, "parent", cloudpickle.dumps(lambda tell: "worker"), 1, {}, print)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals.")
@pytest.mark.parametrize("ending", ["ctrl-c", "kill -9"])
def test_no_worker_outlives_its_parent(tmp_path, ending):
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", BUSY], **options) as parent:
        wait_for((tmp_path / "worker").exists)
        (worker,) = workers_of(psutil.Process(parent.pid))
        os.killpg(parent.pid, signal.SIGINT) if ending == "ctrl-c" else parent.kill()
        said = parent.communicate(timeout=60)[1].decode()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert "A worker stopped" not in said
    assert said.count("Traceback") == (ending == "ctrl-c")


UNGUARDED = """
import os, pathlib, sys, time
import inductive_bias
PARENT = os.getpid()
print("the script runs")

class Noting(inductive_bias.RegionTrainer):
    def train(self):
        pathlib.Path(f"{{os.getpid()}}.pid").touch()
        deadline = time.monotonic() + 120
        while len(list(pathlib.Path().glob("*.pid"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.02)
        return super().train()

inductive_bias.run(sys.argv[1], trainer=Noting, jobs=int(sys.argv[2]), out=sys.argv[2], **{})
"""


def test_a_script_without_a_guard_gets_the_same_records_from_two_jobs(tiny_checkpoint, tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED.format(SMALL))
    found = []
    for jobs in "21":
        command = [sys.executable, "script.py", tiny_checkpoint(), jobs]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert (done.returncode, done.stdout) == (0, "the script runs\n"), done.stderr
        assert "A worker stopped" not in done.stderr
        found.append({record.job.key: record.result for record in Store(tmp_path / jobs).records()})
    assert len(list(tmp_path.glob("*.pid"))) == 3
    assert len(found[0]) == 8
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("cores", "gigabytes", "chores", "settings", "expected"),
    [
        (8, 100, 20, {}, 8),
        (8, 100, 3, {}, 3),
        (8, 4, 20, {}, 3),
        (8, 0.5, 20, {}, 1),
        (8, 100, 20, {"trainer": inductive_bias.RegionTrainer}, 1),
        (1, 0.5, 20, {"jobs": "3"}, 3),
    ],
)
def test_auto_goes_by_cores_memory_and_work(
    tiny_checkpoint, monkeypatch, cores, gigabytes, chores, settings, expected
):
    monkeypatch.setattr(crew, "_cores", lambda: cores)
    monkeypatch.setattr(crew, "device_type", lambda: "cpu")
    monkeypatch.setattr(crew, "free_bytes", lambda _: gigabytes * 1e9)
    given = {"model": tiny_checkpoint(), "jobs": settings.get("jobs", "auto")}
    experiment = Experiment(parse_settings(RunSettings, given), trainer=settings.get("trainer"))
    assert crew.jobs_at_once(experiment, chores) == expected


@pytest.mark.parametrize(
    ("own", "file"),
    [("0::/job/step", "job/memory.max"), ("4:memory:/", "memory/memory.limit_in_bytes")],
)
def test_a_containers_memory_limit_counts(tmp_path, monkeypatch, own, file):
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text("1000\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "own").write_text(own + "\n")
    monkeypatch.setattr(memory, "_GROUPS", str(tmp_path))
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    assert memory.free_bytes("cpu") == 1000


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"jobs": 0}, "from 1 to"),
        ({"jobs": "many"}, "a whole number or auto"),
        ({"jobs": 2, "data_parallel": True}, "one job at a time"),
    ],
)
def test_what_cannot_take_effect_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        inductive_bias.run("lstm", **settings)


def test_a_trainer_that_cannot_be_sent_is_named(tiny_checkpoint, tmp_path):
    class Locking(inductive_bias.RegionTrainer):
        lock = threading.Lock()

    with pytest.raises(InputError, match="cannot be sent to another process"):
        inductive_bias.run(tiny_checkpoint(), trainer=Locking, jobs=2, out=tmp_path, **SMALL)
