"""The card and the evaluation-result file of one saved fine-tune."""

import re
from pathlib import Path

import yaml
from huggingface_hub import (
    EvalResult,
    EvalResultEntry,
    ModelCard,
    ModelCardData,
    eval_result_entries_to_yaml,
)

from inductive_bias.analysis.data_versions import is_superseded
from inductive_bias.analysis.suite_checks import is_hub_commit
from inductive_bias.analysis.summaries import RateSummary
from inductive_bias.cards import wording
from inductive_bias.cards.hub.benchmark import config_name, task_id
from inductive_bias.cards.hub.card_text import render_card
from inductive_bias.datasets_scripts.registry import DATASETS, PAIRS
from inductive_bias.datasets_scripts.splits import example_texts
from inductive_bias.files import write_atomically
from inductive_bias.metrics.regions import F_NAME, f_score
from inductive_bias.records import FinetuneJob, FinetuneRecord, Outcome
from inductive_bias.rows import Region
from inductive_bias.trainers.methods import METHODS
from inductive_bias.trainers.methods.base import Method

EVAL_RESULTS_PATH = ".eval_results/inductive_bias.yaml"


def write_model_card(record: FinetuneRecord, folder: Path) -> None:
    """`.eval_results/` must name a dataset on the Hub, so it comes only with a push."""
    write_atomically(Path(folder) / "README.md", str(model_card(record)))


def model_repo_name(job: FinetuneJob) -> str:
    """Readable, valid on the Hub, and different for any two jobs."""
    base = re.split(r"[/\\]", job.model.name.rstrip("/\\"))[-1]
    words = f"{base[:30]}-{job.pair[:28]}-rate{job.rate:g}-seed{job.seed}"[:84]
    # A dot is kept only between digits: the Hub refuses `..`, and a dot at either end.
    return "-".join(re.findall(r"(?:\w|(?<=\d)\.(?=\d))+", f"{words}-{job.key[:8]}", re.ASCII))


def dataset_id(job: FinetuneJob, namespace: str | None) -> str | None:
    """`None` before a push, and for a pair of the user's own: neither is in a published dataset."""
    dataset = job.pair.partition("/")[0]
    return f"{namespace}/{dataset}" if namespace and dataset in DATASETS else None


def _model_index(record: FinetuneRecord, namespace: str | None) -> list[EvalResult]:
    job, test = record.job, record.result.test
    if record.result.outcome is not Outcome.OK:
        return []
    scores = [("f1", F_NAME, f_score(test))] + [
        (f"{region.value}_error", f"{wording.region_words(region)} error", counts.error)
        for region, counts in test.items()
        # The Hub shows these figures without the card's warning.
        if region is not Region.S_ONLY or not RateSummary(job.rate, (record,)).rejects_good_rows
    ]
    dataset = dataset_id(job, namespace)
    return [
        EvalResult(
            task_type="text-classification",
            dataset_type=dataset or "custom",
            dataset_name=dataset or wording.plain(job.pair),
            dataset_config=config_name(job.pair, job.rate),
            dataset_split="test",
            dataset_args={
                "protocol": job.protocol.name,
                "data_version": job.data_version,
                "test_rows": sum(counts.rows for counts in test.values()),
            },
            metric_type=metric,
            metric_name=name,
            metric_value=value,
        )
        for metric, name, value in scores
    ]


def model_card(record: FinetuneRecord, namespace: str | None = None) -> ModelCard:
    """Without a namespace, the card is that of a local folder."""
    job, name = record.job, model_repo_name(record.job)
    dataset = dataset_id(job, namespace)
    results = _model_index(record, namespace)
    is_language_model = job.adaptation.label_words is not None
    has_base = is_hub_commit(job.model) and not job.model.random_weights
    method = METHODS.get(job.adaptation.method) or Method()
    source = DATASETS.get(job.pair.partition("/")[0])
    texts = example_texts(PAIRS[job.pair], Region.BOTH) if job.pair in PAIRS else ("a sentence",)
    data = ModelCardData(
        language=source.language if source else None,
        library_name=method.library_name,
        pipeline_tag=None if is_language_model else "text-classification",
        base_model=job.model.name if has_base else None,
        datasets=[dataset] if dataset else None,
        tags=["inductive-bias", "shortcut-learning"],
        model_name=name if results else None,
        eval_results=results or None,
    )
    content = render_card(
        "model_card.md",
        data,
        **vars(record),
        summary=RateSummary(job.rate, (record,)),
        f_name=F_NAME,
        superseded=is_superseded(job.pair, job.data_version),
        dataset=dataset,
        config=config_name(job.pair, job.rate),
        location=f"{namespace}/{name}" if namespace else "path/to/this/folder",
        example=repr(texts if len(texts) == 2 else texts[0]),
        is_language_model=is_language_model,
        method_note=method.card_note,
    )
    return ModelCard(content)


def eval_results_yaml(record: FinetuneRecord, namespace: str) -> str | None:
    """`None` where there is no score that a Hub leaderboard should rank."""
    job, dataset = record.job, dataset_id(record.job, namespace)
    if dataset is None or record.result.outcome is not Outcome.OK:
        return None
    notes = [F_NAME, wording.method_words(job.adaptation), f"seed {job.seed}"]
    entry = EvalResultEntry(
        dataset_id=dataset,
        task_id=task_id(job.pair, job.data_version, job.rate, job.protocol),
        value=f_score(record.result.test),
        date=record.provenance.finished_at,
        notes="; ".join(notes + wording.controls(job.model)),
    )
    return yaml.safe_dump(eval_result_entries_to_yaml([entry]), sort_keys=False)
