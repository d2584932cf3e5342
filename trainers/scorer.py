"""A model with its readout: texts in, and for each class a logit or a probability out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Scorer:
    model: PreTrainedModel
    readout: Readout
    labels: Sequence[str] = TWO_LABELS
    multi_label: bool = False
    in_bf16: bool = False

    @property
    def columns(self) -> list[int]:
        """Where the classes are among the model's scores."""
        return list(self.readout.label_ids or range(len(self.labels)))

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    def encode(self, texts: Sequence[Text]) -> list[Encoded]:
        return self.readout.encoder.encode(texts)

    def passes(self, rows: Sequence[Encoded]) -> Iterator[tuple[list[int], dict[str, Tensor]]]:
        """The rows that share a pass, padded only if that changes no score, after their places."""
        self.readout.check_padding(self.model)
        encoder, device = self.readout.encoder, self.device
        for chunk in encoder.chunks(rows, device):
            yield chunk, encoder.collate([rows[place] for place in chunk], device)

    @torch.no_grad()
    def scores(self, texts: Sequence[Text], bar: bool) -> Iterator[tuple[list[int], Tensor]]:
        self.model.eval()
        hidden = None if bar else True
        with tqdm(total=len(texts), unit="row", disable=hidden, leave=False, delay=2) as progress:
            for chunk, batch in self.passes(self.encode(texts)):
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
