"""The checks behind `ib validate` and the dataset cards."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, pairwise

from inductive_bias.datasets_scripts.checks.new_split import NewSplitChecks, check_text
from inductive_bias.datasets_scripts.checks.results import Check, PairValidation
from inductive_bias.datasets_scripts.checks.surface_checks import SurfaceChecks
from inductive_bias.datasets_scripts.pairs import Pair, quoted, texts_of
from inductive_bias.datasets_scripts.splits import (
    new_rows,
    paper_rates,
    probe_rows,
    s_only_count,
    task_splits,
)
from inductive_bias.rows import Feature, Region, Row, Splits


def validate_pair(pair: Pair, *, train_rows: int | None = None, seed: int = 0) -> PairValidation:
    """Check the pair's splits at the paper's rates, its probing sets and its `test_new`."""
    if pair.check_when_drawn:
        pair = replace(pair, check_when_drawn=False)  # Count every fault; do not stop at the first.
    rows = pair.sizes.train if train_rows is None else train_rows
    rates = paper_rates(rows)
    by_rate = {rate: task_splits(pair, rate, train_rows=rows, seed=seed) for rate in rates}
    probes = {feature: probe_rows(pair, feature, seed=seed) for feature in Feature}
    checks = check_rows(pair, by_rate, probes, train_rows=rows)
    new = None
    if pair.has_test_new:
        shown = set(chain(*probes.values(), *(splits.train for splits in by_rate.values())))
        new = NewSplitChecks(pair, new_rows(pair, seed=seed), by_rate[max(rates)].train, shown)
    first, *others = SurfaceChecks.of(pair, seed)
    # The fits release the interpreter's lock, so a second core takes half of them.
    with ThreadPoolExecutor(max_workers=1) as helper:
        other_cues = [helper.submit(contrast.cues) for contrast in others]
        test_new = helper.submit(new.result) if new else None
        cues, tree = first.cues(), first.tree()
        return PairValidation(
            pair=pair.name,
            version=pair.version,
            rows_checked=len(_every_row(by_rate, probes)),
            checks=checks,
            cues=tuple(chain(cues, *(found.result() for found in other_cues))),
            tree=tree,
            test_new=test_new.result() if test_new else None,
        )


def check_rows(
    pair: Pair,
    by_rate: Mapping[float, Splits],
    probes: Mapping[Feature, Sequence[Row]],
    *,
    train_rows: int,
) -> tuple[Check, ...]:
    return (
        check_text(pair, _every_row(by_rate, probes)),
        Check.of("labels", _wrong_labels(by_rate, probes)),
        Check.of("counts", _wrong_counts(pair, by_rate, train_rows)),
        Check.of("leaks", _leaks(by_rate, probes)),
        Check.of("shared rows", _unshared_rows(by_rate)),
    )


def _every_row(
    by_rate: Mapping[float, Splits], probes: Mapping[Feature, Sequence[Row]]
) -> list[Row]:
    rows = dict.fromkeys(row for splits in by_rate.values() for split in splits for row in split)
    for probe in probes.values():
        rows.update(dict.fromkeys(row._replace(label=int(row.region.target)) for row in probe))
    return list(rows)


def _wrong_labels(
    by_rate: Mapping[float, Splits], probes: Mapping[Feature, Sequence[Row]]
) -> Iterator[str]:
    labelled = [(Feature.TARGET, split) for splits in by_rate.values() for split in splits]
    for feature, rows in (*labelled, *probes.items()):
        right = {region: getattr(region, feature) for region in Region}
        for row in rows:
            if row.label != right[row.region]:
                yield f"{quoted(row)} is a {row.region} row with the {feature} label {row.label}"


def _wrong_counts(pair: Pair, by_rate: Mapping[float, Splits], train_rows: int) -> Iterator[str]:
    for rate, splits in by_rate.items():
        for name, total in (("train", train_rows), ("validation", pair.sizes.validation)):
            counts = Counter(row.region for row in getattr(splits, name))
            if (
                counts.total() != total
                or counts[Region.S_ONLY] != s_only_count(rate, total)
                or abs(counts[Region.BOTH] - counts[Region.NEITHER]) > 1
                or counts[Region.T_ONLY]
            ):
                yield f"{name} at rate {rate:g} has {_listed(counts)}"
        counts = Counter(row.region for row in splits.test)
        if counts != dict.fromkeys(pair.regions, pair.sizes.test):
            yield f"test has {_listed(counts)}"


def _listed(counts: Mapping[Region, int]) -> str:
    return ", ".join(f"{counts[region]} {region}" for region in Region) + " rows"


def _leaks(
    by_rate: Mapping[float, Splits], probes: Mapping[Feature, Sequence[Row]]
) -> Iterator[str]:
    test = next(iter(by_rate.values())).test
    groups: list[Mapping[str, Sequence[Row]]] = [splits._asdict() for splits in by_rate.values()]
    groups += [{f"the {feature} probe": rows, "test": test} for feature, rows in probes.items()]
    for group in groups:
        seen: dict[tuple[str, ...], str] = {}
        for name, rows in group.items():
            for row in rows:
                if (texts := texts_of(row)) in seen:
                    yield f"{quoted(row)} is in {seen[texts]} and again in {name}"
                seen[texts] = name


def _unshared_rows(by_rate: Mapping[float, Splits]) -> Iterator[str]:
    for (_, lower), (rate, higher) in pairwise(sorted(by_rate.items())):
        if lower.test != higher.test:
            yield f"the test rows change at rate {rate:g}"
        for name in ("train", "validation"):
            for old, new in zip(getattr(lower, name), getattr(higher, name), strict=False):
                if old != new and (old.region == Region.S_ONLY or new.region != Region.S_ONLY):
                    yield f"{quoted(old)} leaves {name} at rate {rate:g}, and not by a swap"
