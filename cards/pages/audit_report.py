"""An audit as one HTML page."""

from pathlib import Path

from inductive_bias.cards.audits.audit_sections import overview, sections
from inductive_bias.cards.audits.findings import badge, evidence, headline
from inductive_bias.cards.pages.rendering import is_our_page, render_page
from inductive_bias.cards.terminal.audits import AuditResult
from inductive_bias.outputs import Output
from inductive_bias.shell import shell_word

PAGE_NAME, OLD_PAGE_NAME = "audit.html", "audit.previous.html"


def clear_the_way(folder: Path) -> None:
    """So that a run which fails, or needs no page, never leaves an earlier result as its own."""
    page = folder / PAGE_NAME
    names = [PAGE_NAME, OLD_PAGE_NAME] if page.exists() else [PAGE_NAME]
    output = Output(folder, names, looks_ours=is_our_page)
    output.check()
    if page.exists():
        output.write({OLD_PAGE_NAME: page.read_bytes()})


def write_audit_page(audit: AuditResult, folder: Path) -> Path:
    page = render_page(
        "audit.html",
        audit=audit,
        overview=overview(audit),
        findings=[(f, *badge(f), headline(f, audit.model), evidence(f)) for f in audit.findings],
        # Any other verdict repeats the first finding.
        shows_verdict=audit.measurement or not audit.model or not audit.verdict.finding.decided,
        sections=sections(audit),
        quote=shell_word,
    )
    Output(folder, [PAGE_NAME]).write({PAGE_NAME: page})
    return folder / PAGE_NAME
