"""A sample of `benchmarks/models/architectures.py`, one for each kind of oddity."""

import pytest
from architectures import outcome


@pytest.mark.parametrize(
    ("model_type", "detail"),
    [
        ("xlnet", "rows of equal length"),  # reads the last position
        ("fnet", "rows of equal length"),  # has no attention mask
        ("funnel", "rows of equal length"),  # its layers differ in length
        ("mamba", ""),  # has no classification class
        ("gemma3", ""),  # its first stack of layers is for images
        ("gemma3n_text", ""),  # its layers hold several streams
        ("pegasus_x", ""),  # gives a layer as a tuple
        ("t5gemma", ""),  # nests its sizes
        ("mixtral", ""),  # routes to experts
    ],
)
def test_it_trains_by_each_method_and_probe_and_scores_the_same_in_a_batch(model_type, detail):
    assert outcome(model_type) == ("passed", detail)
