"""What `audit` returns: tables when printed, and plain data from `to_dict()`."""

import sys
import textwrap
from dataclasses import asdict, dataclass, replace
from typing import Self

from tabulate import tabulate

from inductive_bias.auditing.conclusions import Conclusion
from inductive_bias.auditing.results import Audit
from inductive_bias.cards.audits.audit_sections import Section, overview, sections
from inductive_bias.cards.audits.findings import advice, evidence, headline
from inductive_bias.cards.audits.notes import audit_notes
from inductive_bias.cards.audits.verdict import verdict_text
from inductive_bias.cards.wording import plain

FORMAT_VERSION = 1
WIDTH = 100
_MIN_EXAMPLE_WIDTH = 24
_FINDINGS_IN_FULL = 3


def say(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        plain(text), WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _table(section: Section) -> list[str]:
    rows = [list(map(plain, section.rows[0]))] + [
        [plain("".join(cell[:1]) if isinstance(cell, tuple) else cell) for cell in row.values()]
        for row in section.rows
    ]
    taken = sum(2 + max(map(len, column)) for column in list(zip(*rows, strict=True))[:-1])
    room = max(_MIN_EXAMPLE_WIDTH, WIDTH - taken - 2)
    for row in rows:
        row[-1] = row[-1] if len(row[-1]) <= room else row[-1][: room - 3] + "..."
    table = tabulate(rows, tablefmt="plain", disable_numparse=True)
    return [f"  {line}" for line in table.splitlines()]


def section_text(section: Section) -> str:
    table = _table(section) if section.rows else []
    return "\n".join([wrapped(f"{section.title}. {section.text}"), *table])


@dataclass(frozen=True, kw_only=True)
class AuditResult(Audit):
    """An audit with its sentences filled in."""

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

    def __repr__(self) -> str:
        blocks = [wrapped(f"Data. {overview(self)}")]
        for number, found in enumerate(self.findings[:_FINDINGS_IN_FULL], 1):
            blocks.append(wrapped(f"{number}. {found.text} What to do: {found.advice}", "   "))
        blocks += map(section_text, sections(self))
        if self.notes:
            blocks.append("\n".join(wrapped(f"Note: {note}", "  ") for note in self.notes))
        verdict = wrapped(f"Verdict: {self.verdict.finding.words}. {self.verdict.text}")
        return "\n\n".join([*blocks, verdict])
