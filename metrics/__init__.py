"""The mathematics, as pure functions on arrays and counts."""
