"""An audit with its sentences filled in."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from inductive_bias.auditing.conclusions import Conclusion
from inductive_bias.auditing.results import Audit
from inductive_bias.cards.audits.findings import advice, evidence, headline
from inductive_bias.cards.audits.notes import audit_notes
from inductive_bias.cards.audits.verdict import verdict_text

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class NarratedAudit(Audit):
    notes: tuple[str, ...]
    format_version: int = FORMAT_VERSION

    @classmethod
    def of(cls, conclusion: Conclusion) -> Self:
        audit, tested = conclusion.audit, conclusion.audit.test is not None
        findings = tuple(
            replace(
                found,
                text=" ".join([headline(found, audit.model), *evidence(found)]),
                advice=advice(found, is_column=suspect.column is not None, tested=tested),
            )
            for suspect, found in conclusion.findings.items()
        )
        verdict = replace(audit.verdict, text=verdict_text(conclusion))
        audit = replace(audit, findings=findings, verdict=verdict)
        return cls(**vars(audit), notes=tuple(audit_notes(conclusion.inquiry)))

    def to_dict(self) -> dict[str, object]:
        return asdict(self)
