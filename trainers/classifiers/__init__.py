"""Classifiers that someone else trained."""
