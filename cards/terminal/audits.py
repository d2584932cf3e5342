"""What `audit` returns: tables when printed, and plain data from `to_dict()`."""

import sys
import textwrap

from tabulate import tabulate

from inductive_bias.cards.audits.audit_result import NarratedAudit
from inductive_bias.cards.audits.audit_sections import Section, overview, sections
from inductive_bias.cards.wording import plain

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


class AuditResult(NarratedAudit):
    def __repr__(self) -> str:
        blocks = [wrapped(f"Data. {overview(self)}")]
        for number, found in enumerate(self.findings[:_FINDINGS_IN_FULL], 1):
            blocks.append(wrapped(f"{number}. {found.text} What to do: {found.advice}", "   "))
        blocks += map(section_text, sections(self))
        if self.notes:
            blocks.append("\n".join(wrapped(f"Note: {note}", "  ") for note in self.notes))
        verdict = wrapped(f"Verdict: {self.verdict.finding.words}. {self.verdict.text}")
        return "\n\n".join([*blocks, verdict])
