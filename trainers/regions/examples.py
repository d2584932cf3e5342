"""From a user's dataset to a model's inputs, with each row's region kept beside them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import cast

import torch
from torch.utils.data import Dataset
from transformers import BatchEncoding, default_data_collator

from inductive_bias.datasets_scripts.splits import MAX_ROWS
from inductive_bias.errors import InputError, unknown_name
from inductive_bias.rows import Region, Row
from inductive_bias.trainers.encoding import TextEncoder, text_of

Item = Row | Mapping[str, object]
Columns = dict[str, object]
Batch = dict[str, torch.Tensor]

ROW_NUMBERS = "inductive_bias_rows"
_TEXTS = ("sentence", "second_sentence")
_TOKENS = ("input_ids", "attention_mask", "token_type_ids")


def read_items(dataset: Iterable[Item]) -> list[Columns]:
    items = [
        item._asdict() if isinstance(item, Row) else dict(item)
        for item in islice(dataset, MAX_ROWS + 1)
    ]
    if len(items) > MAX_ROWS:
        raise InputError(f"RegionTrainer reads at most {MAX_ROWS:,} rows a set. Pass a sample.")
    for item in items:
        if "label" in item:
            item.setdefault("labels", item.pop("label"))
    return items


def rows_of(items: Sequence[Columns]) -> list[Row]:
    for column in ("labels", "region"):
        if any(item.get(column) is None for item in items):
            name = "label (or labels)" if column == "labels" else column
            raise InputError(f"Each row needs a {name} column, to be counted in its region.")
    for region in {str(item["region"]) for item in items} - set(Region):
        raise unknown_name("region", region, map(str, Region))
    return [
        Row(
            str(item.get("sentence", "")),
            int(cast(int, item["labels"])),
            Region(str(item["region"])),
            cast(str | None, item.get("second_sentence")),
        )
        for item in items
    ]


class Example(BatchEncoding):
    """No `dict`, from which `Trainer` would drop the columns that a custom loss has asked for."""

    number: int | None = None


class Examples(Dataset[Example]):
    def __init__(
        self,
        items: Sequence[Columns],
        encoder: TextEncoder | None,
        kept: Collection[str] | None,
        *,
        numbered: bool,
    ) -> None:
        """Rows that have `input_ids` keep them. `kept` names the columns to pass on, if not all."""
        self.items, self._encoder, self._kept, self._numbered = items, encoder, kept, numbered
        untokenised = [item for item in items if "input_ids" not in item]
        if any("sentence" not in item for item in untokenised):
            raise InputError("Each row needs a sentence column, or input_ids.")
        if untokenised and encoder is None:
            raise InputError("To read the sentence column, pass a tokenizer as processing_class.")

    @property
    def has_regions(self) -> bool:
        return all("region" in item and "labels" in item for item in self.items)

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, number: int) -> Example:
        item = self.items[number]
        if "input_ids" not in item and self._encoder:
            text = text_of(str(item["sentence"]), cast(str | None, item.get("second_sentence")))
            item = item | self._encoder.encode([text])[0].columns
        kept = item.keys() if self._kept is None else self._kept
        example = Example({name: value for name, value in item.items() if name in kept})
        example.number = number if self._numbered else None
        return example


@dataclass(frozen=True)
class Padder:
    """The collator when the user gives none. A region becomes its place in `list(Region)`."""

    pad_id: int
    on_left: bool

    def __call__(self, features: list[Columns]) -> Batch:
        tokens = [[row.get(name) for name in _TOKENS] for row in features]
        lists = cast(list[list[Sequence[int] | None]], tokens)
        width = max(len(cast(Sequence[int], ids)) for ids, _, _ in lists)
        rows = []
        for row, (ids, mask, types) in zip(features, lists, strict=True):
            assert ids is not None
            padded = {name: value for name, value in row.items() if name not in _TEXTS}
            padded["input_ids"] = self._pad(ids, self.pad_id, width)
            padded["attention_mask"] = self._pad([1] * len(ids) if mask is None else mask, 0, width)
            if any(types is not None for _, _, types in lists):
                padded["token_type_ids"] = self._pad([] if types is None else types, 0, width)
            if "region" in row:
                padded["region"] = list(Region).index(Region(str(row["region"])))
            rows.append(padded)
        return default_data_collator(rows)

    def _pad(self, values: Sequence[int], filler: int, width: int) -> list[int]:
        padding = [filler] * (width - len(values))
        return [*padding, *map(int, values)] if self.on_left else [*map(int, values), *padding]


@dataclass(frozen=True)
class NumberingCollator:
    """Says which rows a batch holds, so that regions are right under any sampler."""

    collate: Callable[[list[Columns]], Batch]

    def __call__(self, features: Sequence[Mapping[str, object]]) -> Batch:
        batch = self.collate([dict(feature) for feature in features])
        numbers = [getattr(feature, "number", None) for feature in features]
        if None not in numbers:
            batch[ROW_NUMBERS] = torch.tensor(numbers)
        return batch
