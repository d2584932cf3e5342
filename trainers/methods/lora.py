"""LoRA adapters on every linear layer of the stack, and the head."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from inductive_bias.errors import InputError
from inductive_bias.records import Adaptation, OptionValues
from inductive_bias.settings import ModelSettings, Option, RunSettings
from inductive_bias.trainers.methods.base import Method

if TYPE_CHECKING:
    from transformers import PreTrainedModel

    from inductive_bias.trainers.models.networks import Network
    from inductive_bias.trainers.models.sources import Source
    from inductive_bias.trainers.saved_models import SavedModel


class Lora(Method):
    name = "lora"
    options: ClassVar[Mapping[str, Option]] = {
        "lora_rank": Option(int, "for lora: the rank", default=8, minimum=1)
    }
    learning_rate = 5e-4
    freezes_body = True
    library_name = "peft"
    card_note = (
        "These files are a LoRA adapter and its head. Loading them also needs the base model. "
        "`AutoModelForSequenceClassification` restores the head only from transformers 5.18 on."
    )

    def check(self, values: OptionValues, settings: ModelSettings) -> None:
        if settings.random_weights and isinstance(settings, RunSettings) and settings.save_models:
            raise InputError(
                "An adapter on random weights could not be loaded again. "
                "Leave out --save-models, or use --method full."
            )

    def prepare(self, network: Network, adaptation: Adaptation) -> PreTrainedModel:
        from peft import LoraConfig, TaskType, get_peft_model
        from torch import nn
        from transformers.pytorch_utils import Conv1D

        from inductive_bias.trainers.models.half_storage import shapes_only
        from inductive_bias.trainers.models.layers import layer_stack, output_types

        # Some routers of experts are linear layers that give more than their product.
        unusual = {module for module, kind in output_types(network.model).items() if kind is tuple}
        in_layers = set(layer_stack(network.model).modules()) - unusual
        targets = {
            name: module
            for name, module in network.model.named_modules()
            if module in in_layers and isinstance(module, nn.Linear | Conv1D)
        }
        if not targets:
            raise InputError(
                "This model has no stack of linear layers for LoRA to adapt. Use --method full."
            )
        rank = adaptation.lora_rank or 0
        config = LoraConfig(
            task_type=TaskType.SEQ_CLS,
            r=rank,
            lora_alpha=2 * rank,
            target_modules=list(targets),
            fan_in_fan_out=any(isinstance(module, Conv1D) for module in targets.values()),
            modules_to_save=list(network.head),
        )
        with shapes_only(network.model):
            # A PEFT model passes every attribute on to the model inside it.
            return cast("PreTrainedModel", get_peft_model(network.model, config))

    def save(
        self, model: PreTrainedModel, folder: Path, source: Source | None
    ) -> dict[str, object]:
        from peft import PeftModel

        assert source is not None
        adapter = cast(PeftModel, model)
        adapter.active_peft_config.revision = source.options.get("revision")
        adapter.save_pretrained(str(folder), save_embedding_layers=False)
        return {"base": {"location": source.location, "revision": source.revision}}

    def load(self, saved: SavedModel) -> PreTrainedModel:
        from peft import PeftModel

        from inductive_bias.trainers.models.half_storage import shapes_only
        from inductive_bias.trainers.models.networks import load_network
        from inductive_bias.trainers.models.sources import find_source

        stored = saved.manifest["base"]
        origin, revision = saved.base or stored["location"], stored["revision"]
        pinned = None if Path(origin).is_dir() else revision
        source = find_source(origin, pinned, saved.trust_remote_code)
        if saved.base is None and source.revision != revision:
            raise InputError(
                f"The base model in {origin} has changed since this adapter was trained. "
                "Name the original with `base=`."
            )
        base = load_network(source, text_to_text=False, frozen=True).model
        with shapes_only(base):
            return cast("PreTrainedModel", PeftModel.from_pretrained(base, saved.location))

    def describe(self, adaptation: Adaptation) -> str:
        return f"LoRA (rank {adaptation.lora_rank})"
