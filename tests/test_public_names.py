import ast
import inspect
from importlib import import_module

import pytest

import inductive_bias


def test_checkers_see_every_public_name_and_its_real_home():
    nodes = ast.walk(ast.parse(inspect.getsource(inductive_bias)))
    imports = (node for node in nodes if isinstance(node, ast.ImportFrom))
    homes = {name.asname: node.module for node in imports for name in node.names if name.asname}
    assert sorted(homes) == inductive_bias.__all__ == dir(inductive_bias)
    for name, home in homes.items():
        assert getattr(inductive_bias, name) is getattr(import_module(home), name)


def test_an_unknown_name_is_no_attribute():
    with pytest.raises(AttributeError, match="sweep"):
        _ = inductive_bias.sweep
