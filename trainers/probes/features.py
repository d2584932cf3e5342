"""A frozen model's representation of each row."""

from collections.abc import Sequence

import torch
from torch import Tensor

from inductive_bias.errors import InputError
from inductive_bias.records import Adaptation, ProbeJob
from inductive_bias.rows import Region, Row
from inductive_bias.trainers.encoding import Text, texts_of
from inductive_bias.trainers.methods.freezing import Head
from inductive_bias.trainers.models.layers import pool
from inductive_bias.trainers.recipe import Recipe
from inductive_bias.trainers.speed.chunking import chunk_by_length


class FeatureCache:
    """Encodes a region's rows once for both probes, and for every seed and layer.

    The unit is a whole region, not a sentence: a vector's last digits depend on the rest of its
    batch, and a resumed run must give the same numbers as an unbroken one.
    """

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._known: dict[tuple[object, ...], dict[Text, Tensor]] = {}
        self._gives_each_layer = True

    def forget(self) -> None:
        self._known.clear()

    @torch.no_grad()
    def encode(
        self, job: ProbeJob, texts: Sequence[Text], pooling: str, seed: int, *, pads: bool = True
    ) -> Tensor:
        scorer = self._recipe.scorer(Adaptation(Head.name), seed, job.protocol.max_length)
        body, readout, device = scorer.model.base_model.eval(), scorer.readout, scorer.device
        rows = readout.encoder.encode(texts)
        layers = self._recipe.checkpoint.layers + 1
        vectors: dict[int, Tensor] = {}
        lengths, equal = [len(row.ids) for row in rows], readout.encoder.equal_lengths or not pads
        for chunk in chunk_by_length(lengths, device.type, equal):
            batch = readout.encoder.collate([rows[index] for index in chunk], device)
            with torch.autocast(device.type, torch.bfloat16, job.precision == "bf16"):
                output = body(**batch, output_hidden_states=True, return_dict=True)
            # Some models give several streams a layer, in a fourth dimension or in a tuple.
            if [getattr(state, "ndim", 0) for state in output.hidden_states or ()] != [3] * layers:
                self._gives_each_layer = False
            states = output.hidden_states if self._gives_each_layer else [output[0]] * layers
            # Some layers have fewer positions than the text has tokens, as Funnel's do, or more.
            # Nothing then says which of them stand for padding.
            masks = [batch["attention_mask"]] * layers
            if any(state.shape[1] != masks[0].shape[1] for state in states):
                if not masks[0].all():
                    return self.encode(job, texts, pooling, seed, pads=False)
                masks = [masks[0].new_ones(state.shape[:2]) for state in states]
            # Some models narrow their embeddings or last layer. Constant columns carry nothing.
            pooled = [pool(s.float(), m, pooling).T for s, m in zip(states, masks, strict=True)]
            stacked = torch.nn.utils.rnn.pad_sequence(pooled).permute(2, 1, 0).cpu()
            vectors.update(zip(chunk, stacked, strict=True))
            self._recipe.on_rows(len(chunk) / 3)
        return torch.stack([vectors[index] for index in range(len(rows))])

    def features(self, job: ProbeJob, rows: Sequence[Row], pooling: str) -> Tensor:
        """Rows x layers x dimensions."""
        weights_seed = job.seed if self._recipe.checkpoint.body_depends_on_seed else 0
        vectors: dict[Text, Tensor] = {}
        for region in Region:
            texts = sorted(set(texts_of(row for row in rows if row.region is region)), key=repr)
            key = (tuple(texts), pooling, weights_seed, job.precision, job.protocol.max_length)
            if texts and key not in self._known:
                encoded = self.encode(job, texts, pooling, weights_seed)
                self._known[key] = dict(zip(texts, encoded, strict=True))
            vectors |= self._known.get(key, {})
        if not self._gives_each_layer and job.probe.layer != self._recipe.checkpoint.layers:
            raise InputError(
                "This model does not give one hidden state a layer, so a frozen probe reads only "
                "its last. Use --probe linear with no --layer, or --probe one_pass."
            )
        return torch.stack([vectors[text] for text in texts_of(rows)])
