"""Which records make one study. Records of different settings are never pooled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from inductive_bias.analysis.data_versions import generations
from inductive_bias.analysis.summaries import (
    PairSummary,
    RateSummary,
    summarise_pair,
)
from inductive_bias.records import (
    Adaptation,
    FinetuneRecord,
    ModelIdentity,
    Probe,
    Protocol,
    Record,
    fingerprint,
    stored_form,
)


@dataclass(frozen=True)
class Study:
    """One model under one protocol, adaptation method and probe."""

    model: ModelIdentity
    protocol: Protocol
    precision: str
    adaptation: Adaptation | None
    """`None` when only probes were run."""
    probe: Probe | None
    """`None` when only fine-tunes were run."""
    pairs: tuple[PairSummary, ...]

    @property
    def setting(self) -> tuple[ModelIdentity, Protocol, str, Adaptation | None]:
        """What its fine-tunes were run with. Studies that share it differ in probe or data."""
        return self.model, self.protocol, self.precision, self.adaptation

    @property
    def rates(self) -> tuple[float, ...]:
        return tuple(rate.rate for rate in self.pairs[0].rates)

    @property
    def rate_summaries(self) -> list[RateSummary]:
        """Every pair at every rate."""
        return [rate for pair in self.pairs for rate in pair.rates]

    @property
    def finetunes(self) -> list[FinetuneRecord]:
        return [record for pair in self.pairs for record in pair.finetunes]

    @property
    def superseded(self) -> bool:
        """Some of its pairs were measured on rows that this release has replaced."""
        return any(pair.superseded for pair in self.pairs)


def ids_of(studies: Sequence[Study]) -> list[str]:
    """The same in every report and release, so that a paper's source can name the figure files."""
    ids = []
    for study in studies:
        name = "-".join(re.findall("[a-z0-9]+", study.model.name.lower())[-5:])[:40] or "model"
        settings = stored_form((study.model, study.protocol, study.adaptation, study.probe))
        ids.append(f"{name}-{fingerprint([settings, study.precision])[:8]}")
    # Old and new rows have the same settings, so the old give way where both are present.
    return [
        f"{name}-superseded" if study.superseded and ids.count(name) > 1 else name
        for name, study in zip(ids, studies, strict=True)
    ]


def _summarise_pairs(records: Sequence[Record]) -> tuple[PairSummary, ...]:
    by_age = sorted(records, key=lambda record: record.provenance.finished_at)
    latest = {record.job.pair: record.job.data_version for record in by_age}
    current = [record for record in by_age if record.job.data_version == latest[record.job.pair]]
    rates = sorted({record.job.rate for record in current if isinstance(record, FinetuneRecord)})
    return tuple(summarise_pair(pair, latest[pair], current, rates) for pair in sorted(latest))


def _speaks_for(probe: Probe, adaptation: Adaptation) -> bool:
    """A probe that trains by one method says nothing of fine-tunes by another."""
    return probe.adaptation in (None, replace(adaptation, trainer=None, label=None))


def _methods_with_probes(
    family: Iterable[Record],
) -> Iterator[tuple[Adaptation | None, Probe | None, list[Record]]]:
    """Each method beside each probe that speaks for it. Either stands alone if it has no match."""
    finetunes: dict[Adaptation, list[Record]] = defaultdict(list)
    probes: dict[Probe, list[Record]] = defaultdict(list)
    for record in family:
        if isinstance(record, FinetuneRecord):
            finetunes[record.job.adaptation].append(record)
        else:
            probes[record.job.probe].append(record)
    for adaptation, tuned in finetunes.items():
        matches = [probe for probe in probes if _speaks_for(probe, adaptation)]
        yield from ((adaptation, probe, tuned + probes[probe]) for probe in matches)
        if not matches:
            yield adaptation, None, tuned
    for probe, probed in probes.items():
        if not any(_speaks_for(probe, adaptation) for adaptation in finetunes):
            yield None, probe, probed


def group_studies(records: Iterable[Record]) -> list[Study]:
    """One study for each adaptation method and probe that share a model and a protocol.

    Superseded rows never share a study with those that replaced them. Where a user's own pair was
    measured on several versions of its data, the latest measured one stands.
    """
    families: dict[tuple[ModelIdentity, Protocol, str], list[Record]] = defaultdict(list)
    for record in records:
        families[record.job.model, record.job.protocol, record.job.precision].append(record)
    studies = [
        Study(*shared, adaptation, probe, _summarise_pairs(found))
        for shared, family in families.items()
        for generation in generations(family)
        for adaptation, probe, found in _methods_with_probes(generation)
    ]
    # A study of pairs that were never revised comes from both generations, the newer one first.
    once = {(study.superseded, *study.setting, study.probe): study for study in reversed(studies)}
    return sorted(
        once.values(),
        key=lambda s: repr((s.superseded, s.model, s.protocol, s.adaptation, s.probe, s.precision)),
    )
