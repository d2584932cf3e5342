"""Errors and F-scores from the confusion counts of each region."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from inductive_bias.records import Confusion
from inductive_bias.rows import Region, Row, Splits

# Some pairs cannot have t-only rows, and the paper's natural pairs have none. Pooling only the
# regions that every pair has keeps F comparable between pairs, and with the paper.
F_REGIONS = (Region.BOTH, Region.NEITHER, Region.S_ONLY)
F_NAME = "F1 of label 1 on the pooled both, neither and s-only test rows"
SOLVED_F = 0.99
MAX_TRAINING_ERROR = 0.1
# A model that rejects this many good rows gets s-only rows right without telling them apart.
MAX_BOTH_ERROR = 0.2


def confusion_by_region(rows: Sequence[Row], predictions: Iterable[int]) -> dict[Region, Confusion]:
    counts = Counter(
        (row.region, row.label, guess) for row, guess in zip(rows, predictions, strict=True)
    )
    present = {region for region, _, _ in counts}
    return {
        region: Confusion(
            true_positives=counts[region, 1, 1],
            false_positives=counts[region, 0, 1],
            true_negatives=counts[region, 0, 0],
            false_negatives=counts[region, 1, 0],
        )
        for region in Region
        if region in present
    }


def pooled(counts: Mapping[Region, Confusion], regions: Iterable[Region] = Region) -> Confusion:
    parts = [counts[region] for region in regions if region in counts]
    return Confusion(
        true_positives=sum(part.true_positives for part in parts),
        false_positives=sum(part.false_positives for part in parts),
        true_negatives=sum(part.true_negatives for part in parts),
        false_negatives=sum(part.false_negatives for part in parts),
    )


def f_score(counts: Mapping[Region, Confusion], regions: Iterable[Region] = F_REGIONS) -> float:
    total = pooled(counts, regions)
    hits = 2 * total.true_positives
    return hits / (hits + total.mistakes) if hits else 0.0


def keyed_rows(splits: Splits, *, spare: bool) -> Splits:
    """The rows of a pair whose hash is in a sweep's keys.

    Under spare scoring that leaves out the t-only rows, which its first records did not score.
    """
    if not spare:
        return splits
    return splits._replace(test=tuple(row for row in splits.test if row.region in F_REGIONS))


def _error_on(counts: Confusion, label: int) -> float:
    wrong = counts.false_negatives if label else counts.false_positives
    return wrong / max(1, wrong + (counts.true_positives if label else counts.true_negatives))


def sampled_balanced_error(counts: Mapping[Region, Confusion], rows: Sequence[Row]) -> float:
    """The balanced error of all the rows, from the counts of a sample of each region."""
    labels = Counter(row.label for row in rows)
    regions = Counter((row.region, row.label) for row in rows)
    return sum(
        _error_on(counts[region], label) * size / labels[label]
        for (region, label), size in regions.items()
    ) / len(labels)


def balanced_error(counts: Mapping[Region, Confusion]) -> float:
    """The mean of the two labels' errors, so that always giving one answer scores 0.5."""
    total = pooled(counts)
    by_label = [
        (total.false_negatives, total.false_negatives + total.true_positives),
        (total.false_positives, total.false_positives + total.true_negatives),
    ]
    errors = [mistakes / rows for mistakes, rows in by_label if rows]
    return sum(errors) / len(errors)
