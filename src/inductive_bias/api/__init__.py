"""The functions behind the commands. Import them from `inductive_bias`."""
