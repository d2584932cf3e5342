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

from inductive_bias.datasets_scripts.configs import parse_config, standard_configs
from inductive_bias.datasets_scripts.own_pairs import load_pair
from inductive_bias.datasets_scripts.pairs import Pair
from inductive_bias.datasets_scripts.registry import LOCAL_NAMESPACE, resolve_pairs
from inductive_bias.errors import unknown_name
from inductive_bias.rows import Row, content_hash


@dataclass
class PairConfig(datasets.BuilderConfig):  # type: ignore[misc]
    """None stands for the pair's default. `test_rows` is for each region."""

    train_rows: int | None = None
    validation_rows: int | None = None
    test_rows: int | None = None
    seed: int = 0


def features_of(rows: Sequence[Row]) -> datasets.Features:
    texts = ["sentence"] if rows[0].second_sentence is None else ["sentence", "second_sentence"]
    return datasets.Features(
        {
            **{name: datasets.Value("string") for name in texts},
            "label": datasets.ClassLabel(names=["absent", "present"]),
            "region": datasets.Value("string"),
            "target": datasets.Value("bool"),
            "spurious": datasets.Value("bool"),
        }
    )


def example_of(row: Row) -> dict[str, object]:
    example: dict[str, object] = {
        "sentence": row.sentence,
        "label": row.label,
        "region": row.region.value,
        "target": row.region.target,
        "spurious": row.region.spurious,
    }
    if row.second_sentence is not None:
        example["second_sentence"] = row.second_sentence
    return example


class _PairBuilder(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    BUILDER_CONFIG_CLASS = PairConfig
    PAIRS: ClassVar[Sequence[Pair]] = ()

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        self._config = parse_config(config_name, self._pairs())
        sizes = ("train_rows", "validation_rows", "test_rows", "seed")
        self._splits = self._config.splits(**{k: options[k] for k in sizes if k in options})
        # Given as `name`, a config need not be a listed one, so any rate works.
        named = "config_name" if self._config.name in self.builder_configs else "name"
        options[named] = self._config.name
        options.setdefault("dataset_name", self._config.pair.dataset)
        # The cache is keyed by the rows themselves, so it can never be stale.
        options.setdefault("hash", content_hash(*self._splits.values()))
        if named == "name" and self.PAIRS:
            options.setdefault("version", self._config.pair.version)
        super().__init__(**options)

    def _pairs(self) -> Sequence[Pair]:
        return self.PAIRS

    def _info(self) -> datasets.DatasetInfo:
        pair = self._config.pair
        return datasets.DatasetInfo(
            description=f"t: {pair.target_description}. s: {pair.spurious_description}.",
            features=features_of(self._splits["train"]),
        )

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name, gen_kwargs={"split": name}) for name in self._splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, object]]]:
        yield from enumerate(map(example_of, self._splits[split]))


def _listed(pairs: Sequence[Pair]) -> list[PairConfig]:
    return [
        PairConfig(name=config.name, version=config.pair.version)
        for config in standard_configs(pairs)
    ]


class Sva(_PairBuilder):
    """Subject-verb agreement."""

    PAIRS = resolve_pairs(["sva"])
    BUILDER_CONFIGS = _listed(PAIRS)


class Npi(_PairBuilder):
    """Licensing of "ever"."""

    PAIRS = resolve_pairs(["npi"])
    BUILDER_CONFIGS = _listed(PAIRS)


class Gap(_PairBuilder):
    """Filler-gap dependencies."""

    PAIRS = resolve_pairs(["gap"])
    BUILDER_CONFIGS = _listed(PAIRS)


class Toy(_PairBuilder):
    """The synthetic tasks."""

    PAIRS = resolve_pairs(["toy"])
    BUILDER_CONFIGS = _listed(PAIRS)


class OwnPair(_PairBuilder):
    """A user's pair: `OwnPair("reviews.py", "reviews_rate0.1")`."""

    def __init__(
        self, path: str | os.PathLike[str], config_name: str | None = None, **options: Any
    ) -> None:
        self._pair = load_pair(Path(path))
        super().__init__(config_name, **options)

    def _pairs(self) -> Sequence[Pair]:
        return [self._pair]


def load_rows(name: str, config: str | None = None) -> datasets.DatasetDict:
    """As `load_dataset`, but `ib/...` never reaches the Hub, where that namespace is not ours."""
    namespace, _, dataset = name.partition("/")
    if namespace != LOCAL_NAMESPACE or Path(name).is_dir():
        return datasets.load_dataset(name, config)
    builders = {builder.PAIRS[0].dataset: builder for builder in (Sva, Npi, Gap, Toy)}
    if dataset not in builders:
        raise unknown_name("dataset", name, (f"{namespace}/{each}" for each in builders))
    builder = builders[dataset](config)
    builder.download_and_prepare()
    return builder.as_dataset()
