"""The cards of a dataset, and of a user's own pair."""

from collections.abc import Sequence

from huggingface_hub import DatasetCardData

from inductive_bias.cards.hub.card_text import render_card
from inductive_bias.datasets_scripts.checks.results import MAX_ACCURACY, PairValidation
from inductive_bias.datasets_scripts.configs import SEEN
from inductive_bias.datasets_scripts.export import ConfigEntry
from inductive_bias.datasets_scripts.pairs import Dataset, Pair, texts_of
from inductive_bias.datasets_scripts.registry import BUILT_IN
from inductive_bias.datasets_scripts.splits import example_texts, new_rows
from inductive_bias.rows import Region

EXAMPLE_RATE = "_rate0.1"
_TASKS, _TAGS = ["text-classification"], ["inductive-bias", "shortcut-learning"]


def _examples(pair: Pair) -> dict[Region, str]:
    return {region: " / ".join(example_texts(pair, region)) for region in pair.regions}


def _new_examples(pair: Pair) -> dict[str, dict[Region, str]]:
    """For each construction of `test_new`, its first row in each region."""
    examples: dict[str, dict[Region, str]] = {}
    for row, construction in new_rows(pair, test_rows=1):
        examples.setdefault(construction, {}).setdefault(row.region, " / ".join(texts_of(row)))
    return examples


def dataset_card(
    dataset: Dataset,
    configs: list[ConfigEntry],
    repo_id: str,
    validation: Sequence[PairValidation] | None = None,
) -> str:
    """`configs` are the card's `configs:` entries. Without `validation` it gives no figures."""
    names = [config["config_name"] for config in configs]

    def names_of(pair: Pair) -> list[str]:
        starts = (f"{pair.short_name}_rate", f"{pair.short_name}_probe_")
        return [name for name in names if name.startswith(starts)]

    data = DatasetCardData(
        pretty_name=f"Inductive bias: {dataset.title}",
        license=dataset.license,
        language=[dataset.language] if dataset.language else None,
        annotations_creators=["machine-generated"],
        language_creators=["machine-generated"],
        task_categories=_TASKS,
        tags=[*_TAGS, "synthetic"],
        configs=configs,
    )
    return render_card(
        "dataset_card.md",
        data,
        dataset=dataset,
        is_built_in=dataset.name in BUILT_IN,
        repo_id=repo_id,
        example_config=next((name for name in names if name.endswith(EXAMPLE_RATE)), names[0]),
        pairs=[
            (pair, names_of(pair), _examples(pair), _new_examples(pair)) for pair in dataset.pairs
        ],
        has_test_new=any(pair.has_test_new for pair in dataset.pairs),
        seen=SEEN,
        regions=list(Region),
        validation=validation,
        max_cue_accuracy=MAX_ACCURACY,
    )


def own_pair_card(
    pair: Pair, configs: list[ConfigEntry], repo_id: str, validation: PairValidation
) -> str:
    new = validation.test_new
    return render_card(
        "own_pair_card.md",
        DatasetCardData(task_categories=_TASKS, tags=_TAGS, configs=configs),
        pair=pair,
        repo_id=repo_id,
        configs=[config["config_name"] for config in configs],
        example_config=pair.short_name + EXAMPLE_RATE,
        examples=_examples(pair),
        cues=list(dict.fromkeys(cue.name for cue in validation.cues if not cue.passed)),
        new=new,
        seen=SEEN,
        solvers=[rule.name for rule in (*new.rules, *new.trees) if not rule.passed] if new else [],
    )
