"""The parts of a docs page that are made from records."""

import re
from pathlib import Path

from inductive_bias.cards import wording

DOCS = Path(__file__).parent.parent / "docs"
RECORDS = Path(__file__).parent / "records"


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(line).replace("*", r"\*") + " |" for line in lines)


def filled(page, blocks):
    """The page's text, with each block between its `begin` and `end` comments."""
    return re.sub(
        r"(<!-- begin (\w+) -->).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{blocks[found[2]]}\n{found[3]}",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


def with_label(name, study):
    label = study.adaptation and study.adaptation.label
    return f"{name}, {label}" if label else name


def short_name(study):
    name = with_label(wording.model_name(study.model).rpartition("/")[2], study)
    return f"{name}, random weights" if study.model.random_weights else name


def score_words(entry):
    return "{:.3f} ({:.3f} to {:.3f})".format(entry.score, *entry.interval)


def rho_words(found):
    if found.rho is None:
        return "undefined"
    low, high = found.interval
    return f"{found.rho:.2f} ({low:.2f} to {high:.2f})"
