"""A tiny random model of any text architecture in the installed transformers."""

import re

import torch
import transformers
from transformers.models.auto import modeling_auto

MOST_WEIGHTS = 30_000_000
VOCABULARY, WIDTH, HEADS = 128, 64, 4
_AUTO_CLASSES = {
    "AutoModelForSeq2SeqLM": modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
    "AutoModelForMaskedLM": modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    "AutoModelForCausalLM": modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    "AutoModelForSequenceClassification": (
        modeling_auto.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES
    ),
}
_DEPTH = re.compile(r"(num_|n_)?(hidden_|encoder_|decoder_)?(layers?)|depth|num_blocks")
# The first pattern that matches a setting's whole name gives its value.
_SIZES = {
    r".*vocab_size.*|n_words": VOCABULARY,
    r"qk_head_dim|.*(qk_rope|qk_nope|rotary)_(head_)?dim": 8,
    r".*head_dim|d_head|d_kv|.*head_size|kv_channels|dim_head|mamba_d_head|mamba_headdim": 16,
    r"(.*_)?(n_?)?heads?(_.*)?|num_query_groups": HEADS,
    r".*(hidden_size|d_model|n_embd|embed_dim|emb_dim|embedding_size|embedding_dim|d_embed)": WIDTH,
    r"dim|.*_width|word_embed_proj_dim|hidden_size_.*": WIDTH,
    r".*(intermediate|ffn|d_ff|d_inner|n_inner|feed_forward|hidden_dim|dff|d_ssm).*": 2 * WIDTH,
    r".*(lora_rank|state_size|d_state|state_dim|chunk_size)": 16,
    r".*(per_tok|per_token|top_?k|moe_k)": 2,
    r".*(groups?|shared_experts?|first_k_dense_replace)": 1,
    r"num_kv_shared_layers": 0,
    r".*experts?(_num)?": 4,
}


def text_architectures():
    """Each type that has a language-model or a classification class, with the first that it has."""
    found = {}
    for auto, names in _AUTO_CLASSES.items():
        for name in names:
            found.setdefault(name, auto)
    return dict(sorted(found.items()))


def _shrunk(settings, depth):
    layers = {v for k, v in settings.items() if _DEPTH.fullmatch(k) and type(v) is int and v > 2}
    small = {}
    for name, value in settings.items():
        size = next((size for key, size in _SIZES.items() if re.fullmatch(key, name)), None)
        if name == "per_layer_config":
            continue
        if value is None and re.fullmatch(
            r"vocab_size|head_dim|n_\w+_experts|num_experts_per_tok", name
        ):
            value = size
        elif isinstance(value, dict) and name not in ("id2label", "label2id"):
            value = _shrunk(value, depth)
        elif isinstance(value, list) and len(value) in layers:
            # One layer of each kind, for models that mix them.
            kinds = [kind for place, kind in enumerate(value) if kind not in value[:place]]
            value = (kinds * depth)[:depth]
        elif name.endswith(("_token_id", "_token_index")) and type(value) is int:
            value = value if value < 5 else 0 if "pad" in name else VOCABULARY - 1 - len(name) % 9
        elif type(value) is int and _DEPTH.fullmatch(name):
            value = min(value, depth)
        elif type(value) is int and size is not None and value > 0:
            value = size if size in (WIDTH, HEADS, VOCABULARY) else min(value, size)
        small[name] = value
    if "qk_rope_head_dim" in small:
        small.pop("qk_head_dim", None)
        small |= {"head_dim": 8} if "head_dim" in small else {}
    return small


def _attempts(model_type):
    usual = transformers.AutoConfig.for_model(model_type)
    settings = {k: v for k, v in usual.to_dict().items() if k != "transformers_version"}
    for depth in (2, 4):
        small = _shrunk(settings, depth)
        if "mamba_n_heads" in small:
            small["mamba_n_heads"] = (
                2 * WIDTH // small["mamba_d_head"] if type(small["mamba_d_head"]) is int else 8
            )
        yield type(usual), small
        # Left out, a setting that follows from the sizes is worked out afresh.
        changed = {k: v for k, v in small.items() if v != settings[k] and not isinstance(v, list)}
        yield type(usual), changed


def tiny_model(model_type):
    """Raises where no shrunken config gives a model that transformers itself can run on tokens."""
    auto, errors = getattr(transformers, text_architectures()[model_type]), []
    for kind, settings in _attempts(model_type):
        try:
            with torch.device("meta"):
                weights = auto.from_config(kind.from_dict(dict(settings))).num_parameters()
            if weights > MOST_WEIGHTS:
                raise ValueError(f"it still has {weights:,} weights")
            torch.manual_seed(0)
            model = auto.from_config(kind.from_dict(dict(settings)), dtype=torch.float32).eval()
            ids = torch.arange(5, 21)[None]
            answer = {"decoder_input_ids": ids} if model.config.is_encoder_decoder else {}
            uncached = {"use_cache": False} if hasattr(model.config, "use_cache") else {}
            with torch.no_grad():
                model(input_ids=ids, attention_mask=torch.ones_like(ids), **answer, **uncached)
            return model
        except Exception as error:
            errors.append(error)
    raise errors[0]
