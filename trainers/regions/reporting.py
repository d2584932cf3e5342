"""Each region's counts as a trainer's metrics, and as a section of its card."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike
from transformers import EvalPrediction

from inductive_bias.errors import InputError
from inductive_bias.metrics.regions import F_NAME, MAX_BOTH_ERROR, confusion_by_region, f_score
from inductive_bias.records import Confusion
from inductive_bias.rows import Region, Row
from inductive_bias.trainers.regions.examples import Item, read_items, rows_of

Counts = dict[Region, Confusion]


def refuse_one_output(outputs: int | None) -> None:
    if outputs == 1:
        raise InputError(
            "This model has one output, which may be a logit or a regression, and regions are "
            "scored from two. Load it with num_labels=2 and ignore_mismatched_sizes=True, or judge "
            "it as it is with `inductive_bias.audit`."
        )


def count_answers(rows: Sequence[Row], logits: ArrayLike) -> Counts:
    """The highest output is the model's answer, and one that is neither label is wrong."""
    if not rows:
        return {}
    matrix = np.reshape(logits, (len(rows), -1))
    refuse_one_output(matrix.shape[1])
    answers = zip(matrix.argmax(axis=1).tolist(), rows, strict=True)
    return confusion_by_region(rows, [a if a < 2 else 1 - row.label for a, row in answers])


def metrics_of(counts: Counts) -> dict[str, float]:
    found = {"f": f_score(counts)}
    for region, confusion in counts.items():
        found[f"{region}_error"] = confusion.error
        found |= {f"{region}_{name}": count for name, count in asdict(confusion).items()}
    return found


def region_metrics(*datasets: Iterable[Item]) -> Callable[[EvalPrediction], dict[str, float]]:
    """A `compute_metrics` for a stock `Trainer`: F, and each region's error and counts.

    Pass every set that will be evaluated, with its `region` column. A trainer hands over only
    predictions and labels, so a set is known by its labels.
    """
    sets = [rows_of(read_items(dataset)) for dataset in datasets]
    by_labels = {tuple(row.label for row in rows): rows for rows in sets}
    if len({tuple((row.label, row.region) for row in rows) for rows in sets}) > len(by_labels):
        raise InputError("Two of these sets have the same labels in the same order. Shuffle one.")

    def compute_metrics(prediction: EvalPrediction) -> dict[str, float]:
        rows = by_labels.get(tuple(np.asarray(prediction.label_ids).tolist()))
        if rows is None:
            raise InputError(
                "These rows are not, in this order, those of a set given to region_metrics. Pass "
                "this set too, and evaluate without group_by_length or dataloader_drop_last."
            )
        outputs = prediction.predictions
        logits = outputs[0] if isinstance(outputs, tuple) else outputs
        return metrics_of(count_answers(rows, logits))

    return compute_metrics


def card_section(evaluations: Mapping[str, Counts]) -> str:
    lines = [
        "## Errors by region",
        "",
        "The label is a target feature t, and a shortcut s mostly goes with it. The s-only rows "
        "have the shortcut and not the label, and the t-only rows the label and not the shortcut, "
        "so their errors show how far the model relies on it.",
    ]
    for name, counts in evaluations.items():
        lines += ["", f"Last evaluation named `{name}`: F is {f_score(counts):.3f} ({F_NAME}).", ""]
        lines += ["| region | rows | mistakes | error |", "|---|---:|---:|---:|"]
        lines += [
            f"| {region.replace('_', '-')} | {found.rows} | {found.mistakes} | {found.error:.3f} |"
            for region, found in counts.items()
        ]
        lines += ["| t-only | | | not scored |"] * (Region.T_ONLY not in counts)
        if Region.BOTH in counts and counts[Region.BOTH].error > MAX_BOTH_ERROR:
            caution = "It rejects so many good (both) rows that its s-only error means nothing."
            lines += ["", caution]
    return "\n".join(lines)
