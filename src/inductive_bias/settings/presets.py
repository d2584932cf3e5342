"""The named protocols. Every record holds the one that it was measured under."""

from dataclasses import dataclass

from inductive_bias.records import Protocol, Skipping

PAPER_RATES = (0.0, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5)


@dataclass(frozen=True)
class Preset:
    protocol: Protocol
    learning_rate: float
    encoder_decoder_learning_rate: float
    probe: str
    rates: tuple[float, ...]
    seeds: tuple[int, ...]


# The first suites run this, so it never changes: to change `lean`, give it a preset of its own.
# Defaults are written out, so that no change to one can move a suite.
LEAN_1 = Preset(
    Protocol(
        name="lean",
        train_rows=None,
        validation_rows=200,
        test_rows=None,
        probe_rows=1000,
        batch_size=32,
        learning_rate=None,
        max_epochs=10,
        patience=2,
        warmup_steps=20,
        max_length=256,
        algorithm_version=1,
        skipping=Skipping(below_nats=0.2, least_kept=0.1, cool_down_steps=48),
        spare_scoring=True,
        lstm_max_epochs=50,
    ),
    learning_rate=5e-5,
    encoder_decoder_learning_rate=3e-4,
    probe="one_pass",
    rates=(0.01, 0.1, 0.5),
    seeds=(0,),
)
PRESETS = {
    "quick": Preset(
        Protocol(
            name="quick",
            train_rows=1000,
            validation_rows=100,
            test_rows=200,
            probe_rows=1000,
            batch_size=16,
            learning_rate=None,
            max_epochs=5,
            patience=2,
            warmup_steps=20,
        ),
        learning_rate=1e-4,
        encoder_decoder_learning_rate=3e-4,
        probe="linear",
        rates=(0.0, 0.01, 0.1, 0.5),
        seeds=(0,),
    ),
    "lean": LEAN_1,
    "standard": Preset(
        Protocol(
            name="standard",
            train_rows=None,
            validation_rows=200,
            test_rows=None,
            probe_rows=None,
            batch_size=32,
            learning_rate=None,
            max_epochs=10,
            patience=2,
            warmup_steps=20,
        ),
        learning_rate=5e-5,
        encoder_decoder_learning_rate=3e-4,
        probe="finetuned",
        rates=PAPER_RATES,
        seeds=(0, 1, 2),
    ),
    "paper": Preset(
        Protocol(
            name="paper",
            train_rows=None,
            validation_rows=None,
            test_rows=None,
            probe_rows=None,
            batch_size=128,
            learning_rate=None,
            max_epochs=50,
            patience=None,
        ),
        learning_rate=2e-5,
        encoder_decoder_learning_rate=1e-4,
        probe="finetuned",
        rates=PAPER_RATES,
        seeds=(0, 1, 2),
    ),
}

# Weights that start from nothing need larger steps than pre-trained ones, under any preset.
LSTM_LEARNING_RATE = 1e-3
# What `ib probe` takes when it is given a layer or a pooling, and no probe.
DEFAULT_FROZEN_PROBE = "linear"
