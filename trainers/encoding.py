"""Texts to token ids, once each, and ids to right-padded batches."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from inductive_bias.errors import InputError
from inductive_bias.rows import Row
from inductive_bias.trainers.speed.chunking import chunk_by_length

Text = tuple[str, ...]
"""A row's one text, or its two."""


class Encoded(NamedTuple):
    ids: list[int]
    token_types: list[int] | None
    truncated: bool

    @property
    def columns(self) -> dict[str, list[int]]:
        types = {} if self.token_types is None else {"token_type_ids": self.token_types}
        return {"input_ids": self.ids, "attention_mask": [1] * len(self.ids), **types}


def text_of(sentence: str, second: str | None = None) -> Text:
    return (sentence,) if second is None else (sentence, second)


def texts_of(rows: Iterable[Row]) -> list[Text]:
    return [text_of(row.sentence, row.second_sentence) for row in rows]


class TextEncoder:
    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        max_length: int,
        suffix: str = "",
        vocabulary: float = math.inf,
        has_token_types: bool = True,
    ) -> None:
        """`suffix` ends every row, even a truncated one: it is a decoder's cue to answer."""
        self.tokenizer = tokenizer
        self.suffix: list[int] = self._plain_ids(suffix) if suffix else []
        self.max_length, self.vocabulary = max_length, vocabulary
        self._has_token_types = has_token_types
        spare = (tokenizer.pad_token_id, tokenizer.eos_token_id, tokenizer.unk_token_id, 0)
        self.pad_id: int = next(
            token for token in spare if token is not None and token < vocabulary
        )
        # SentencePiece vocabularies hold `</s>` as an ordinary piece, so `split_special_tokens`
        # does not keep it from becoming the control token. A space inside it does.
        self._stubborn = [
            token
            for token in tokenizer.all_special_tokens
            if tokenizer.convert_tokens_to_ids(token) in self._plain_ids(token)
        ]
        self._marks_pairs = tokenizer.num_special_tokens_to_add(
            pair=True
        ) > tokenizer.num_special_tokens_to_add(pair=False)
        self.equal_lengths = False
        """Padding would change this model's scores, so only rows of one length share a pass."""
        self._known: dict[Text, Encoded] = {}

    def _plain_ids(self, text: str) -> list[int]:
        encoded = self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)
        return list(encoded["input_ids"])

    def _as_text(self, text: str) -> str:
        for token in self._stubborn:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text

    def _tokenize(self, texts: Sequence[Text]) -> Iterable[Encoded]:
        columns = [list(map(self._as_text, column)) for column in zip(*texts, strict=True)]
        if not self._marks_pairs:
            columns = [["\n".join(parts) for parts in zip(*columns, strict=True)]]
        room = self.max_length - len(self.suffix)
        whole = self.tokenizer(*columns, split_special_tokens=True, verbose=False)
        for index, ids in enumerate(whole["input_ids"]):
            types = whole["token_type_ids"][index] if "token_type_ids" in whole else None
            truncated = len(ids) > room
            if truncated:
                parts = [column[index] for column in columns]
                cut = self.tokenizer(
                    *parts, split_special_tokens=True, truncation=True, max_length=room
                )
                ids, types = cut["input_ids"], cut.get("token_type_ids")
            marked = len(columns) == 2 and self._has_token_types and not self.suffix
            segments = types if marked else None
            yield Encoded(ids + self.suffix or [self.pad_id], segments, truncated)

    def _check(self, rows: Iterable[Encoded]) -> None:
        if (highest := max((max(row.ids) for row in rows), default=0)) >= self.vocabulary:
            raise InputError(
                f"The tokenizer gives {self.tokenizer.convert_ids_to_tokens(highest)!r} the id "
                f"{highest}, and the model has only {self.vocabulary} embeddings. Use the "
                "tokenizer that it was trained with, or resize its embeddings and save it."
            )

    def encode(self, texts: Sequence[Text], checked: bool = True) -> list[Encoded]:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        for parts in (1, 2):
            group = [text for text in new if len(text) == parts]
            for start in range(0, len(group), 4096):
                part = group[start : start + 4096]
                self._known.update(zip(part, self._tokenize(part), strict=True))
        rows = [self._known[text] for text in texts]
        if checked:
            self._check(rows)
        return rows

    def forget(self) -> None:
        self._known.clear()

    def chunks(self, rows: Sequence[Encoded], device: torch.device) -> list[list[int]]:
        """The places of the rows that go through the model together."""
        return chunk_by_length([len(row.ids) for row in rows], device.type, self.equal_lengths)

    def collate(self, rows: Sequence[Encoded], device: torch.device) -> dict[str, Tensor]:
        """Pads on the right whatever the tokenizer prefers: left padding shifts the positions."""
        width = max(len(row.ids) for row in rows)

        def padded(lists: Iterable[list[int]], filler: int) -> Tensor:
            return torch.tensor([[*x, *[filler] * (width - len(x))] for x in lists], device=device)

        batch = {
            "input_ids": padded((row.ids for row in rows), self.pad_id),
            "attention_mask": padded(([1] * len(row.ids) for row in rows), 0),
        }
        if any(row.token_types for row in rows):
            batch["token_type_ids"] = padded((row.token_types or [] for row in rows), 0)
        return batch
