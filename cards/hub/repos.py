"""What each published repo is called, and what it holds."""

from collections.abc import Collection, Iterable
from pathlib import Path

from huggingface_hub import DatasetCardData, RepoCard, SpaceCardData

from inductive_bias.cards.hub import model_card
from inductive_bias.cards.hub.card_text import card_content, merge_cards, render_card
from inductive_bias.cards.hub.contents import README, Content, Repo
from inductive_bias.cards.hub.sources import Sources
from inductive_bias.records import FinetuneRecord, Record
from inductive_bias.records.formats import packed, parse_lines
from inductive_bias.records.store import Store

LEADERBOARD_REPO = "inductive-bias-leaderboard"
_LEFTOVERS = ("Thumbs.db", "desktop.ini", "__pycache__")


def _files_in(folder: Path) -> dict[str, Content]:
    """Hidden files stay behind: they are where tools keep caches and credentials."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if str(name) != README and not any(p.startswith(".") or p in _LEFTOVERS for p in name.parts)
    }


def metric_repo(namespace: str, scratch: Path) -> Repo:
    from inductive_bias.metrics.export import METRIC_NAME, export_metric

    export_metric(scratch)
    card = RepoCard.load(scratch / README)
    repo_id = f"{namespace}/{METRIC_NAME}"
    text = card.text.replace(f"<namespace>/{METRIC_NAME}", repo_id)
    return Repo(repo_id, "space", card_content(card.data, text), _files_in(scratch))


def model_repo(namespace: str, record: FinetuneRecord, folder: Path) -> Repo:
    """The card is made afresh, since only now is the namespace known. Local edits to it stay."""
    card, local = str(model_card.model_card(record, namespace)), folder / README
    if local.is_file():
        card = merge_cards(local.read_bytes(), card, str(folder))
    files = _files_in(folder)
    if results := model_card.eval_results_yaml(record, namespace):
        files[model_card.EVAL_RESULTS_PATH] = results.encode()
    return Repo(f"{namespace}/{model_card.model_repo_name(record.job)}", "model", card, files)


def _record_files(records: Iterable[Record]) -> dict[str, Content]:
    return {name: lines.encode() for name, lines in packed(records).items()}


def _both(name: str, weaker: bytes, stronger: bytes) -> bytes:
    records = [r for lines in (weaker, stronger) for r in parse_lines(lines, f"The repo's {name}")]
    return "".join(packed(records).values()).encode()


def results_repo(repo_id: str, records: Collection[Record]) -> Repo:
    """Laid out as a results folder. Pushes only add to it, so many runs can share one."""
    # The two kinds of record have different fields, which the Hub's viewer cannot show as a table.
    data = DatasetCardData(
        pretty_name="Inductive-bias results", tags=["inductive-bias"], viewer=False
    )
    card = render_card("results_card.md", data, repo_id=repo_id)
    # Earlier releases pushed one file a job. Those of these jobs move into their model's file.
    single = tuple(Store(".").record_path(record.job).as_posix() for record in records)
    return Repo(repo_id, "dataset", card, _record_files(records), single, join=_both)


def submitted_repo(repo_id: str, records: Iterable[Record]) -> Repo:
    """It changes no result that the repo already holds."""
    files = _record_files(records)
    return Repo(repo_id, "dataset", None, files, join=lambda name, old, new: _both(name, new, old))


def leaderboard_repo(namespace: str, sources: Sources) -> Repo:
    from inductive_bias.cards.pages.leaderboard import leaderboard_files

    data = SpaceCardData(
        title="Inductive bias leaderboard",
        sdk="static",
        app_file="index.html",
        tags=["inductive-bias", "leaderboard"],
    )
    card = render_card("leaderboard_card.md", data)
    files = leaderboard_files(sources.tables(), sources.submissions_repo(namespace))
    return Repo(f"{namespace}/{LEADERBOARD_REPO}", "space", card, files)
