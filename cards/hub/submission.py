"""Checking finished suites, and proposing them to a results repo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from inductive_bias.analysis.entries import runs_of
from inductive_bias.analysis.ranking import Standing, Table, rank
from inductive_bias.analysis.run_names import run_name, runs_named
from inductive_bias.analysis.suite_checks import entry_faults, misfiled_keys
from inductive_bias.cards import score_words, wording
from inductive_bias.cards.hub import repos
from inductive_bias.cards.hub.card_text import markdown_text
from inductive_bias.cards.hub.client import Hub
from inductive_bias.cards.terminal.json_values import JSON_FORMAT_VERSION, JsonObject, as_json
from inductive_bias.cards.terminal.standings import entry_values, suite_values
from inductive_bias.errors import OperationError, unknown_name
from inductive_bias.records import FinetuneRecord, Record
from inductive_bias.records.store import read_records
from inductive_bias.settings.suites import every_suite

_LONGEST_NAMES = 120


def _score_words(table: Table, row: Standing) -> str:
    entry, scope = row.entry, score_words.table_scope(table)
    score = f"{entry.score:.3f} ({score_words.interval_words(entry.interval)}) on {scope}"
    seeds = wording.counted(len(entry.seeds), "seed")
    return ", ".join(
        [f"{wording.plain(row.name)}: {score}", seeds, *score_words.failure_words(entry)]
    )


@dataclass(frozen=True, repr=False)
class Submission:
    _rows: tuple[tuple[Table, Standing], ...]
    left_out: tuple[str, ...]
    """The runs in the folder that are no whole suite, each with the reason."""
    repo: str | None = None
    """`None` where the results were only checked."""
    pull_request: str | None = None
    """Its address. `None` too where the repo already holds these results."""

    def to_dict(self) -> JsonObject:
        entries = [
            suite_values(table.suite) | entry_values(row.entry, row.name)
            for table, row in self._rows
        ]
        found = {"repo": self.repo, "pull_request": self.pull_request, "left_out": self.left_out}
        return as_json({"format_version": JSON_FORMAT_VERSION, "entries": entries, **found})

    def __repr__(self) -> str:
        sent = f"{self.repo} already holds these results." if self.repo else "Nothing was sent."
        return "\n".join(
            [
                *(_score_words(*each) for each in self._rows),
                *(f"Left out: {reason}" for reason in self.left_out),
                "Every check passed.",
                f"Pull request: {self.pull_request}" if self.pull_request else sent,
            ]
        )


def _of_runs(records: list[Record], typed: str) -> list[Record]:
    runs = runs_of(records)
    if not (named := runs_named(typed, runs)):
        raise unknown_name("run", typed, sorted(set(map(run_name, runs))))
    models, meant = {run.model for run in named}, {(run.model, run.adaptation) for run in named}
    return [
        record
        for record in records
        if (record.job.model, record.job.adaptation) in meant
        or (record.job.model in models and not isinstance(record, FinetuneRecord))
    ]


def _outside_suites(table: Table, row: Standing) -> str:
    if table.superseded:
        return wording.plain(f"{row.name} ran on superseded data.")
    return wording.plain(f"{row.name} ran {score_words.table_scope(table)}, which is no suite.")


def checked(folders: Sequence[Path], run: str | None) -> Submission:
    """Every whole suite in the folders, or those of one run. All of them must pass."""
    records = read_records(folders)
    check = partial(entry_faults, misfiled=misfiled_keys(folders))
    tables = rank(records if run is None else _of_runs(records, run), check)
    rows = tuple((table, row) for table in tables if table.suite for row in table.rows)
    if failed := score_words.failed_checks(tables):
        others = ["--run NAME submits one of the other runs alone."] * bool(rows)
        raise OperationError("\n".join(["Nothing was sent.", *failed, *others]))
    unranked = [left for table in tables for left in table.unranked]
    unfinished = {left.name for left in unranked}
    left_out = [wording.plain(f"{left.name} {left.reason}.") for left in unranked] + [
        _outside_suites(table, row)
        for table in tables
        for row in table.rows
        if not table.suite and row.name not in unfinished
    ]
    if not rows:
        remedy = f"`ib run MODEL --suite {every_suite()[0].name} --out DIR` runs what is missing."
        raise OperationError("\n".join(["These results hold no whole suite.", *left_out, remedy]))
    return Submission(rows, tuple(left_out))


def proposed(submission: Submission, repo_id: str) -> Submission:
    """Only the records that its scores and ratios rest on are sent."""
    rows = [row for _, row in submission._rows]
    names = wording.plain(", ".join(dict.fromkeys(row.name for row in rows)))
    description = [
        *(f"- {markdown_text(_score_words(*each))}" for each in submission._rows),
        "",
        f"To check it, with this request's number: `ib leaderboard --hub {repo_id}@refs/pr/N "
        "--check`",
    ]
    repo = repos.submitted_repo(repo_id, (r for row in rows for r in row.entry.records))
    address = Hub().propose(repo, f"Add {names[:_LONGEST_NAMES]}", "\n".join(description))
    return replace(submission, repo=repo_id, pull_request=address)
