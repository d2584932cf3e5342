"""Each function's keywords, for editors. tests/api/keywords_file.py writes this."""

from collections.abc import Iterable
from os import PathLike
from typing import Literal, TypedDict


class _Model(TypedDict, total=False):
    revision: str | None
    trust_remote_code: bool
    preset: Literal["quick", "lean", "standard", "paper"]
    seeds: int | Iterable[int] | None
    out: str | PathLike[str]
    epochs: int | None
    learning_rate: float | None
    batch_size: int | None
    max_length: int | None
    precision: Literal["auto", "fp32", "bf16"]
    gradient_checkpointing: bool


class _Method(TypedDict, total=False):
    vectors: str | PathLike[str] | None
    method: str
    lora_rank: int
    top_layers: int
    label_words: str | Iterable[str]


class _Probe(TypedDict, total=False):
    probe: str | None
    probe_rows: int | None
    layer: int
    pooling: Literal["mean", "first", "last"]


class _Sweep(_Model, total=False):
    pairs: str | PathLike[str] | Iterable[str | PathLike[str]]
    jobs: int | Literal["auto"]
    dry_run: bool


class _Table(_Model, _Method, total=False):
    train_rows: int | None
    label: str | None
    label_separator: str | None
    minus_one: Literal["missing", "class"] | None
    no_header: bool
    test_split: str | None
    config: str | None
    split: str | None


class RunKeywords(_Sweep, _Method, _Probe, total=False):
    random_weights: bool
    train_rows: int | None
    validation_rows: int | None
    test_rows: int | None
    shard: str | None
    data_parallel: bool
    suite: Literal["core", "core@1", "full", "full@1"] | None
    name: str | None
    rates: float | Iterable[float] | None
    search: bool
    transfer: str | PathLike[str] | Iterable[str | PathLike[str]] | None
    save_models: bool
    push_to_hub: str | None
    private: bool


class ProbeKeywords(_Sweep, _Method, _Probe, total=False):
    random_weights: bool
    shard: str | None
    data_parallel: bool
    by_layer: bool
    shuffle_labels: bool


class PredictKeywords(_Sweep, total=False):
    vectors: str | PathLike[str] | None
    probe: str | None
    probe_rows: int | None
    data_parallel: bool
    fit_on: str | PathLike[str] | Iterable[str | PathLike[str]] | None


class InterveneKeywords(_Sweep, _Probe, total=False):
    train_rows: int | None
    validation_rows: int | None
    test_rows: int | None
    rates: float | Iterable[float] | None
    search: bool
    teach: Literal["target", "spurious"] | None
    data: str | PathLike[str] | None
    text: str | Iterable[str] | None
    label: str | None
    positive: str | None
    lesson_rows: int
    lesson_epochs: int


class AuditKeywords(_Table, _Probe, total=False):
    random_weights: bool
    predictions: str | None
    classifier_rows: int
    max_cues: int
    counts_only: bool
    no_sweep: bool


class FixKeywords(_Table, total=False):
    validation_rows: int
    test_rows: int
    text: str | Iterable[str] | None
    remedies: str | Iterable[str] | None
    max_loss: float
    label_rows: int
    jobs: int | Literal["auto"]
    dry_run: bool
