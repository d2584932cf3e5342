"""A model with its readout: texts in, and for each class a logit or a probability out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm
from transformers import PreTrainedModel

from inductive_bias.trainers.encoding import Encoded, Text
from inductive_bias.trainers.models.networks import TWO_LABELS
from inductive_bias.trainers.models.sources import named_failure
from inductive_bias.trainers.readout import Readout
from inductive_bias.trainers.speed.linears import Linears


class Pass(NamedTuple):
    places: list[int]
    batch: dict[str, Tensor]
    is_last: bool


@dataclass(frozen=True)
class Scorer:
    model: PreTrainedModel
    readout: Readout
    labels: Sequence[str] = TWO_LABELS
    multi_label: bool = False
    in_bf16: bool = False
    linears: Linears = field(default_factory=Linears)

    @property
    def columns(self) -> list[int]:
        """Where the classes are among the model's scores."""
        return list(self.readout.label_ids or range(len(self.labels)))

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    def encode(self, texts: Sequence[Text]) -> list[Encoded]:
        return self.readout.encoder.encode(texts)

    @contextmanager
    def passes(self, rows: Sequence[Encoded]) -> Iterator[Iterator[Pass]]:
        """The rows that share a pass, padded only if that changes no score.

        No weight may change meanwhile, and gradients are whole only afterwards.
        """
        self.readout.check_padding(self.model)
        encoder, device = self.readout.encoder, self.device
        chunks = encoder.chunks(rows, device)

        def one(chunk: list[int]) -> Pass:
            batch = encoder.collate([rows[place] for place in chunk], device)
            begin(batch, chunk is not chunks[-1])
            return Pass(chunk, batch, chunk is chunks[-1])

        with self.linears.steered(encoder.pad_id) as begin:
            yield map(one, chunks)

    @torch.no_grad()
    def scores(self, texts: Sequence[Text], bar: bool) -> Iterator[tuple[list[int], Tensor]]:
        self.model.eval()
        hidden = None if bar else True
        progress = tqdm(total=len(texts), unit="row", disable=hidden, leave=False, delay=2)
        with progress, self.passes(self.encode(texts)) as passes:
            for chunk, batch, _ in passes:
                with torch.autocast(self.device.type, torch.bfloat16, self.in_bf16):
                    scores = self.readout.scores(self.model, batch)
                progress.update(len(chunk))
                yield chunk, scores

    def logits(self, texts: Sequence[Text], bar: bool = False) -> Tensor:
        """Rows by classes, on the CPU."""
        logits = torch.empty(len(texts), len(self.labels))
        for chunk, scores in self.scores(texts, bar):
            logits[chunk] = scores[:, self.columns].cpu()
        return logits

    def probabilities(self, texts: Sequence[Text]) -> NDArray[np.float64]:
        """For texts that are asked once, so their tokens are not kept."""
        with named_failure(f"{type(self.model).__name__} failed on these texts"):
            logits = self.logits(texts, bar=True).double()
        self.readout.encoder.forget()
        return (logits.sigmoid() if self.multi_label else logits.softmax(dim=1)).numpy()

    def count_truncated(self, texts: Sequence[Text]) -> int:
        return sum(row.truncated for row in self.encode(texts))
