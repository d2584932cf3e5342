"""The card of the model that a fix delivers."""

from pathlib import Path

from huggingface_hub import ModelCardData

from inductive_bias.cards.audits import fix_sections as parts
from inductive_bias.cards.audits.fix_result import Fix
from inductive_bias.cards.hub.card_text import render_card


def fix_card(fix: Fix, labels: list[str], *, is_stock: bool) -> str:
    """It may be published, so it holds no row's text, and no path but a file's own name."""
    base = fix.training.model.partition("@")[0]
    data = ModelCardData(
        library_name="transformers",
        pipeline_tag="text-classification",
        base_model=base if "/" in base else None,
        tags=["inductive-bias"],
    )
    return render_card(
        "fix_card.md",
        data,
        fix=fix,
        source=Path(fix.outline.data.source).name,
        test_source=Path(fix.outline.test_source or "").name,
        labels=labels,
        is_stock=is_stock,
        edits=sum(region.test_edits for region in fix.outline.regions),
        sections=[
            parts.on_test(fix),
            parts.region_scores(fix, [fix.before, *filter(None, [fix.after])]),
            parts.edit_tests(fix),
            parts.region_rows(fix.outline),
        ],
    )
