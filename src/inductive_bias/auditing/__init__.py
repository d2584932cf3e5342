"""The parts of `ib audit`."""
