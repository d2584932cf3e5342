"""Labelled rows in, a scorer out: by the built-in fine-tuning, or by a user's own trainer."""
