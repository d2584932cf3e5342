"""Checkpoints, fine-tuning and probes."""
