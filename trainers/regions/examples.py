"""From a user's dataset to a model's inputs, with each row's region kept beside them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset
from transformers import BatchEncoding, default_data_collator

from inductive_bias.datasets_scripts.splits import MAX_ROWS
from inductive_bias.errors import InputError, unknown_name
from inductive_bias.rows import Region, Row
from inductive_bias.trainers.encoding import TextEncoder, text_of

Item = Row | Mapping[str, object]
Columns = dict[str, Any]
Batch = dict[str, torch.Tensor]

ROW_NUMBERS = "inductive_bias_rows"
_NOT_STACKED = ("sentence", "second_sentence", "input_ids", "attention_mask", "token_type_ids")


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
    for column, name in (("labels", "label (or labels)"), ("region", "region")):
        if any(item.get(column) is None for item in items):
            raise InputError(f"Each row needs a {name} column, to be counted in its region.")
    for region in {str(item["region"]) for item in items} - set(Region):
        raise unknown_name("region", region, map(str, Region))
    return [
        Row(
            str(item.get("sentence", "")),
            int(item["labels"]),
            Region(str(item["region"])),
            item.get("second_sentence"),
        )
        for item in items
    ]


class Example(BatchEncoding):
    """No `dict`, from which `Trainer` would drop the columns that a custom loss has asked for."""

    number: int | None = None


@dataclass(eq=False)
class Examples(Dataset[Example]):
    """Rows that have `input_ids` keep them."""

    items: Sequence[Columns] = field(repr=False)
    encoder: TextEncoder | None = None
    kept: Collection[str] | None = None
    """The columns to pass on, if not all."""
    numbered: bool = False

    def __post_init__(self) -> None:
        untokenised = [item for item in self.items if "input_ids" not in item]
        if any("sentence" not in item for item in untokenised):
            raise InputError("Each row needs a sentence column, or input_ids.")
        if untokenised and self.encoder is None:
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
        if "input_ids" not in item and self.encoder:
            text = text_of(str(item["sentence"]), item.get("second_sentence"))
            item = item | self.encoder.encode([text])[0].columns
        kept = item.keys() if self.kept is None else self.kept
        example = Example({name: value for name, value in item.items() if name in kept})
        example.number = number if self.numbered else None
        return example


@dataclass(frozen=True)
class Padder:
    """The collator when the user gives none. A region becomes its place in `list(Region)`."""

    pad_id: int
    on_left: bool

    def __call__(self, features: list[Columns]) -> Batch:
        rows = [{name: row[name] for name in row if name not in _NOT_STACKED} for row in features]
        for row in rows:
            if "region" in row:
                row["region"] = list(Region).index(Region(str(row["region"])))
        batch = default_data_collator(rows)
        batch["input_ids"] = self._padded(features, "input_ids", self.pad_id, self.pad_id)
        batch["attention_mask"] = self._padded(features, "attention_mask", absent=1)
        if any(row.get("token_type_ids") is not None for row in features):
            batch["token_type_ids"] = self._padded(features, "token_type_ids", absent=0)
        return batch

    def _padded(self, rows: list[Columns], name: str, absent: int, filler: int = 0) -> torch.Tensor:
        """A row without this column has `absent` for each of its tokens."""
        lists = ([absent] * len(r["input_ids"]) if r.get(name) is None else r[name] for r in rows)
        tensors = [torch.as_tensor(values, dtype=torch.long) for values in lists]
        return pad_sequence(tensors, True, filler, "left" if self.on_left else "right")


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
