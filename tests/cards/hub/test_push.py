"""`ib push`, through the real client, against the stand-in."""

import shlex

import pytest
from hub_stand_in import DROP, DROP_AFTER, NARROW_TOKEN, READ_TOKEN, WRITE_TOKEN, Limit
from huggingface_hub import RepoCard
from record_factory import finetune_record, store_records, suite_records

from inductive_bias.api.push import push
from inductive_bias.cards.hub.contents import DryRunFolder, Repo
from inductive_bias.cards.hub.model_card import model_repo_name, write_model_card
from inductive_bias.cards.hub.repos import results_repo
from inductive_bias.errors import InputError
from inductive_bias.records.formats import dump_record, packed
from inductive_bias.records.store import Store, read_records

RESULTS = "datasets/acme/inductive-bias-results"
PUBLISH_AS_IT_GOES = """
import sys, types
from inductive_bias.cards.hub import run_publisher
from inductive_bias.errors import InputError, OperationError
from inductive_bias.records.store import Store

now, seconds_a_job = 0, float([*sys.argv, 0][2])
run_publisher.time = types.SimpleNamespace(monotonic=lambda: now)
try:
    store = Store(sys.argv[1])
    publisher = run_publisher.RunPublisher("acme", store, with_models=True)
    for record in store.records():
        now += seconds_a_job
        publisher.publish(record)
    print("every job ran")
    publisher.finish()
except (InputError, OperationError) as error:
    sys.exit(str(error))
"""


def files_of(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def records_on(hub):
    files = hub.repos[RESULTS].files
    return {name: data.decode() for name, data in files.items() if name != "README.md"}


def records_in(*folders):
    return packed(read_records(folders))


def save_a_model(results):
    record = finetune_record(rate=0.1)
    folder = Store(store_records(results, [record])).model_folder(record.job)
    write_model_card(record, folder)
    (folder / "model.safetensors").write_bytes(b"weights")
    return f"models/acme/{model_repo_name(record.job)}", folder


@pytest.fixture
def push_results(ib, results):
    def run(*more, namespace="acme", **options):
        return ib("push", "results", *more, "--namespace", namespace, "--from", results, **options)

    return run


def test_a_dry_run_writes_exactly_what_a_push_uploads_and_a_second_push_changes_nothing(
    hub, push_results, results, tmp_path
):
    model, folder = save_a_model(results)
    (folder / ".env").write_text("private")
    everything = ("models", "metric", "leaderboard")
    push_results(*everything, "--dry-run", "dry", token=None)
    assert hub.requests == []

    push_results(*everything)
    assert len(hub.repos) == 4
    assert set(hub.repos[model].files) == {
        "README.md",
        "model.safetensors",
        ".eval_results/inductive_bias.yaml",
    }
    uploaded = {
        f"{key}/{name}": data
        for key, repo in hub.repos.items()
        for name, data in repo.files.items()
    }
    dry = files_of(tmp_path / "dry")
    assert uploaded == {name: dry[name] for name in dry if not name.startswith(".inductive-bias/")}

    heads = [repo.head for repo in hub.repos.values()]
    assert push_results(*everything).stderr.count("0 files changed") == 4
    assert [repo.head for repo in hub.repos.values()] == heads
    assert not any(WRITE_TOKEN.encode() in data for data in files_of(tmp_path).values())


def test_an_edit_that_the_owner_makes_during_a_push_is_kept(hub, push_results):
    def edit_once():
        hub.before_commit = None
        card = b"---\nlicense: mit\n---\nMy own words.\n"
        hub.repos[RESULTS].commit({"README.md": card, "notes.txt": b"mine"})

    hub.before_commit = edit_once
    push_results()
    files = hub.repos[RESULTS].files
    card = RepoCard(files["README.md"].decode())
    assert (card.data["license"], card.data["tags"]) == ("mit", ["inductive-bias"])
    assert card.text.startswith("My own words.")
    assert "# Inductive-bias results" in card.text
    assert files["notes.txt"] == b"mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"token": None}, "needs a Hugging Face token"),
        ({"token": "hf_madeUpExpired"}, "HTTP 401"),
        ({"token": READ_TOKEN}, "can only read"),
        ({"namespace": "someone-else"}, "HTTP 403"),
    ],
)
def test_a_missing_token_or_permission_is_bad_input(hub, push_results, options, message):
    stderr = push_results(status=2, **options).stderr
    assert message in stderr
    assert "hf auth login" in stderr
    assert hub.repos == {}


def test_passing_failures_are_retried_and_commit_once(hub, push_results, results):
    hub.fail("whoami", 429, 503)
    hub.fail("/commit/", 500, DROP_AFTER)
    push_results()
    assert hub.faults == []
    assert records_on(hub) == records_in(results)
    assert len(hub.repos[RESULTS].commits) == 2


def test_a_failed_upload_loses_nothing_and_can_be_repeated(hub, push_results, results):
    before = files_of(results)
    hub.fail("/commit/", DROP, 429, 502)
    assert "502" in push_results(status=1).stderr
    assert hub.repos[RESULTS].files == {}
    push_results()
    assert records_on(hub) == records_in(results)
    assert files_of(results) == before


def test_a_large_file_that_is_refused_is_reported_and_can_be_repeated(hub, push_results, results):
    model, _ = save_a_model(results)
    hub.fail("/upload/", 403)
    assert "HTTP 403" in push_results("models", status=2).stderr
    assert hub.repos[model].files == {}
    push_results("models")
    assert hub.repos[model].files["model.safetensors"] == b"weights"


def test_a_private_push_never_goes_to_a_public_repo(hub, push_results, results):
    push_results("--private")
    assert hub.repos[RESULTS].private
    hub.repos[RESULTS].private, before = False, records_on(hub)
    store_records(results, [finetune_record(seed=7)])
    assert "is public" in push_results("--private", status=2).stderr
    assert records_on(hub) == before


def test_a_leaderboard_from_the_hub_is_that_of_the_folder(ib, push_results, results, tmp_path):
    push_results()
    ib("leaderboard", "--hub", "acme", "--out", "remote", token=None, home="empty")
    push("leaderboard", "acme", folders=results, dry_run=tmp_path / "dry")
    local = tmp_path / "dry/spaces/acme/inductive-bias-leaderboard/index.html"
    assert (tmp_path / "remote/index.html").read_bytes() == local.read_bytes()


def test_a_run_outlives_a_failing_hub_and_names_the_command_that_finishes_it(
    hub, python, ib, results
):
    model, _ = save_a_model(results)
    before = files_of(results)
    hub.fail("/commit/", 500, 500, 500, 500)
    failed = python("-c", PUBLISH_AS_IT_GOES, results, 150, status=1)
    assert failed.stdout == "every job ran\n"
    assert files_of(results) == before

    ib(*shlex.split(failed.stderr.rpartition("run `ib ")[2].partition("`")[0]))
    assert records_on(hub) == records_in(results)
    assert "model.safetensors" in hub.repos[model].files


def test_a_whole_suite_goes_up_in_batches_within_the_limits_and_none_again_when_resumed(
    hub, python, tmp_path
):
    records = suite_records("acme/model", seeds=(0, 1, 2), suite="full")
    assert len(records) > hub.commit_limit.calls
    Store(tmp_path / "runs").add_packed(records)
    python("-c", PUBLISH_AS_IT_GOES, "runs", 10)
    assert records_on(hub) == packed(records)
    spent = hub.commit_limit.used, hub.creation_limit.used
    assert spent == (-(-len(records) // 60), 1)
    python("-c", PUBLISH_AS_IT_GOES, "runs", 10)
    assert (hub.commit_limit.used, hub.creation_limit.used) == spent


def test_a_push_waits_as_long_as_the_hub_says(hub, push_results, results):
    hub.commit_limit = Limit(calls=1, seconds=2)
    save_a_model(results)
    assert "HTTP 429" in push_results("models").stderr
    # A retry after the usual one second would have been refused again.
    assert hub.commit_limit.refused == 1
    assert all(repo.files for repo in hub.repos.values())


def test_a_limit_that_lasts_a_day_pauses_a_runs_uploads_and_says_when_it_ends(hub, python, results):
    save_a_model(results)
    hub.creation_limit.calls = 1
    failed = python("-c", PUBLISH_AS_IT_GOES, results, 600, status=1)
    assert failed.stdout == "every job ran\n"
    assert "used up for 24.0 hours" in failed.stderr
    assert hub.creation_limit.refused == len(["during the run", "at its end"])
    assert records_on(hub) == records_in(results)


def test_a_push_keeps_what_another_adds_meanwhile_and_moves_single_files_into_their_models(
    hub, push_results, results
):
    theirs = finetune_record(seed=5)
    push_results()
    mine = [finetune_record(seed=seed) for seed in range(6, 126)]
    single = {f"records/{r.job.key}.json": dump_record(r).encode() for r in mine}
    hub.repos[RESULTS].commit(hub.repos[RESULTS].files | single)

    def add_once():
        hub.before_commit = None
        (name,) = packed([theirs])
        files = hub.repos[RESULTS].files
        hub.repos[RESULTS].commit(files | {name: files[name] + dump_record(theirs).encode()})

    hub.before_commit = add_once
    Store(results).add_packed(mine)
    push_results()
    assert records_on(hub) == packed([*read_records([results]), theirs])


def test_a_token_that_cannot_create_model_repos_is_found_before_any_job(python, results):
    failed = python("-c", PUBLISH_AS_IT_GOES, results, token=NARROW_TOKEN, status=1)
    assert "cannot create repos" in failed.stderr
    assert failed.stdout == ""


def test_only_our_own_outdated_files_are_removed(tmp_path):
    card, folder = results_repo("acme/results", []).card, DryRunFolder(tmp_path)
    folder.push(Repo("a/b", "dataset", card, {"rows-1.parquet": b"1", "mine.parquet": b"2"}))
    folder.push(Repo("a/b", "dataset", card, {"rows-2.parquet": b"3"}, ("rows-?.parquet",)))
    assert set(files_of(tmp_path / "datasets/a/b")) == {
        "README.md",
        "mine.parquet",
        "rows-2.parquet",
    }


@pytest.mark.parametrize(
    ("what", "namespace", "with_folder", "message"),
    [
        ("result", "acme", True, "Did you mean 'results'"),
        ("results", "acme", False, "`folders`"),
        ("mine.csv", "acme", False, "no file"),
        ("metric", "acme", True, "`folders` is for"),
        ("models", "acme", True, "--save-models"),
        ("results", "acme/repo", True, "no namespace"),
        ("results", "..", True, "no namespace"),
    ],
)
def test_bad_choices_write_nothing(results, tmp_path, what, namespace, with_folder, message):
    with pytest.raises(InputError, match=message):
        push(what, namespace, folders=results if with_folder else (), dry_run=tmp_path / "dry")
    assert not (tmp_path / "dry").exists()
