"""The datasets as `datasets` builders, at any rate and size.

builder = Sva("lexical_rate0.3", train_rows=4000)
builder.download_and_prepare()
splits = builder.as_dataset()
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import datasets

from inductive_bias.datasets_scripts.configs import Config, parse_config, standard_configs
from inductive_bias.datasets_scripts.own_pairs import load_pair
from inductive_bias.datasets_scripts.pairs import Pair, texts_of
from inductive_bias.datasets_scripts.registry import LOCAL_NAMESPACE, dataset_named
from inductive_bias.rows import NewRow, Row, content_hash

_TEXT_COLUMNS = ("sentence", "second_sentence")


@dataclass
class PairConfig(datasets.BuilderConfig):  # type: ignore[misc]
    """None stands for the pair's default. `test_rows` is for each region."""

    train_rows: int | None = None
    validation_rows: int | None = None
    test_rows: int | None = None
    seed: int = 0


def features_of(config: Config) -> datasets.Features:
    return datasets.Features(
        {
            **{name: datasets.Value("string") for name in _TEXT_COLUMNS[: config.pair.texts]},
            "label": datasets.ClassLabel(names=["absent", "present"]),
            "region": datasets.Value("string"),
            "target": datasets.Value("bool"),
            "spurious": datasets.Value("bool"),
            **({"construction": datasets.Value("string")} if config.has_test_new else {}),
        }
    )


def example_of(row: Row | NewRow) -> dict[str, object]:
    if isinstance(row, NewRow):
        return {**example_of(row.row), "construction": row.construction}
    return {
        **dict(zip(_TEXT_COLUMNS, texts_of(row), strict=False)),
        "label": row.label,
        "region": row.region.value,
        "target": row.region.target,
        "spurious": row.region.spurious,
    }


class _PairBuilder(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    BUILDER_CONFIG_CLASS = PairConfig
    pairs: Sequence[Pair]

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        self._config = parse_config(config_name, self.pairs)
        sizes = ("train_rows", "validation_rows", "test_rows", "seed")
        self._splits = self._config.splits(**{k: options[k] for k in sizes if k in options})
        # Given as `name`, a config need not be a listed one, so any rate works.
        named = "config_name" if self._config.name in self.builder_configs else "name"
        options[named] = self._config.name
        options.setdefault("dataset_name", self._config.pair.dataset)
        # The cache is keyed by the rows themselves, so it can never be stale.
        options.setdefault("hash", content_hash(*self._splits.values()))
        if named == "name" and self.BUILDER_CONFIGS:
            options.setdefault("version", self._config.pair.version)
        super().__init__(**options)

    def _info(self) -> datasets.DatasetInfo:
        pair = self._config.pair
        return datasets.DatasetInfo(
            description=f"t: {pair.target_description}. s: {pair.spurious_description}.",
            features=features_of(self._config),
        )

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name, gen_kwargs={"split": name}) for name in self._splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, object]]]:
        yield from enumerate(map(example_of, self._splits[split]))


def builder_of(name: str) -> type[_PairBuilder]:
    """The builder of a built-in or registered dataset."""

    class Builder(_PairBuilder):
        pairs = dataset_named(name).pairs
        BUILDER_CONFIGS: ClassVar = [
            PairConfig(name=config.name, version=config.pair.version)
            for config in standard_configs(pairs)
        ]

    Builder.__name__ = Builder.__qualname__ = name.title()
    return Builder


Sva, Npi, Gap, Toy = map(builder_of, ("sva", "npi", "gap", "toy"))
Structure, Nli, Sentiment = map(builder_of, ("structure", "nli", "sentiment"))


class OwnPair(_PairBuilder):
    """A user's pair: `OwnPair("reviews.py", "reviews_rate0.1")`."""

    def __init__(
        self, path: str | os.PathLike[str], config_name: str | None = None, **options: Any
    ) -> None:
        self.pairs = [load_pair(Path(path))]
        super().__init__(config_name, **options)


def load_rows(name: str, config: str | None = None) -> datasets.DatasetDict:
    """As `load_dataset`, but `ib/...` never reaches the Hub, where that namespace is not ours."""
    namespace, _, dataset = name.partition("/")
    if namespace != LOCAL_NAMESPACE or Path(name).is_dir():
        return datasets.load_dataset(name, config)
    builder = builder_of(dataset)(config)
    builder.download_and_prepare()
    return builder.as_dataset()
