"""Four-region datasets. Nothing here imports torch."""
