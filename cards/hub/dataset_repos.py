"""The repos of a dataset and of a user's own pair, which are validated before they are built."""

from collections.abc import Iterable

from inductive_bias.cards.hub import benchmark
from inductive_bias.cards.hub.contents import Repo
from inductive_bias.cards.hub.dataset_card import EXAMPLE_RATE, dataset_card, own_pair_card
from inductive_bias.datasets_scripts.checks.validation import validate_pair
from inductive_bias.datasets_scripts.configs import standard_configs
from inductive_bias.datasets_scripts.export import ANY_HASH, export
from inductive_bias.datasets_scripts.pairs import Dataset, Pair
from inductive_bias.errors import OperationError


def _earlier_rows(files: Iterable[str]) -> tuple[str, ...]:
    """File names hold a hash of their rows, so changed rows would leave the old file behind."""
    return tuple({f"{name.rpartition('-')[0]}-{ANY_HASH}.parquet" for name in files})


def dataset_repo(repo_id: str, dataset: Dataset) -> Repo:
    validation = [validate_pair(pair) for pair in dataset.pairs]
    if failed := next((found.pair for found in validation if not found.passed), None):
        raise OperationError(
            f"{dataset.name} was not published: it fails validation. Run `ib validate {failed}`."
        )
    entries, files = export(standard_configs(dataset.pairs))
    card = dataset_card(dataset, entries, repo_id, validation)
    offered = {benchmark.EVAL_PATH: benchmark.eval_yaml(dataset.name).encode()}
    return Repo(repo_id, "dataset", card, files, _earlier_rows(files), offered=offered)


def own_pair_repo(repo_id: str, pair: Pair) -> Repo:
    """Wrong rows stop it. A surface cue does not, since real text has many: the card names it."""
    validation = validate_pair(pair)
    checks = (*validation.checks, *(validation.test_new.checks if validation.test_new else ()))
    if failed := next((check for check in checks if not check.passed), None):
        raise OperationError(
            f"{pair.name} was not published: {failed.example}. `ib validate FILE` lists its faults."
        )
    entries, files = export(standard_configs([pair]), folder="data")
    for entry in entries:
        del entry["version"]  # It is a hash, and `datasets` takes only three numbers.
        if entry["config_name"].endswith(EXAMPLE_RATE):
            entry["default"] = True
    card = own_pair_card(pair, entries, repo_id, validation)
    return Repo(repo_id, "dataset", card, files, _earlier_rows(files))
