"""A hash of what a user's class does: its code, and the helpers and constants that it names."""

import ast
import inspect
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cached_property, partial, partialmethod
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

from inductive_bias.records import fingerprint

_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def code_hash(kind: type) -> str:
    """Comments, layout and the version of Python do not count."""
    return fingerprint(_Describer(kind.__module__).describe(kind))[:12]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _bytecode(code: CodeType) -> list[object]:
    def spelled(constant: object) -> object:
        return sorted(map(repr, constant)) if isinstance(constant, frozenset) else repr(constant)

    return [
        [c.co_code.hex(), c.co_names, [spelled(k) for k in c.co_consts if type(k) is not CodeType]]
        for c in _nested(code)
    ]


def _syntax(node: object) -> object:
    """`ast.dump` differs between versions, which add fields that are empty in older code."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return ["f", *(part for part in map(_syntax, node.values) if part != "''")]
    if isinstance(node, ast.AST):
        parts = {name: _syntax(part) for name, part in ast.iter_fields(node) if part}
        return [type(node).__name__, parts]
    return list(map(_syntax, node)) if isinstance(node, list) else node


def _written(code: CodeType) -> object:
    """Its source. Bytecode stands in where that is lost, or was edited since it was imported."""
    running = _bytecode(code)
    try:
        tree = ast.parse("".join(inspect.findsource(code)[0]))
    except (OSError, SyntaxError):
        return running
    line = code.co_firstlineno
    # A file is compiled whole, and a notebook's cell statement by statement.
    statement = [top for top in tree.body if (top.end_lineno or 0) >= line][:1]
    compiled = (compile(module, "", "exec") for module in (tree, ast.Module(statement, [])))
    now = [_bytecode(c) for module in compiled for c in _nested(module) if c.co_firstlineno == line]
    definitions = [
        _syntax(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]) == line
    ]
    if not definitions or running not in now:
        return running
    # Lambdas that share a line are told apart by their place in it.
    return [definitions, now.index(running) if len(definitions) > 1 else 0]


def _is_written_out(kind: type, name: str, member: object) -> bool:
    """As against what Python adds to a class, which each version does in its own way."""
    if not (name.startswith("_") and name.endswith("_")):
        return name not in ("_abc_impl", "_make", "_replace", "_asdict")
    function = inspect.unwrap(member) if callable(member) else None
    return (
        isinstance(function, FunctionType)
        and function.__module__ == kind.__module__
        and "__create_fn__" not in function.__code__.co_qualname
    )


class _Describer:
    def __init__(self, home: str) -> None:
        self._home = home.partition(".")[0]
        self._open: list[int] = []

    def _is_users(self, module_name: str | None) -> bool:
        package = (module_name or "").partition(".")[0]
        if package in ("inductive_bias", "transformers", *sys.stdlib_module_names):
            return False
        file = getattr(sys.modules.get(package), "__file__", None)
        installed = file and any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)
        return package == self._home or not installed

    def describe(self, value: object, names: frozenset[str] = frozenset()) -> object:
        if value is None or isinstance(value, str | bytes | int | float | complex):
            return repr(value)
        if id(value) in self._open:
            return "itself"
        self._open.append(id(value))
        parts = self._parts(value, names)
        self._open.pop()
        return parts

    def _parts(self, value: object, names: frozenset[str]) -> object:
        describe = self.describe
        if isinstance(value, list | tuple):
            return [describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(repr(describe(item)) for item in value)
        if isinstance(value, Mapping):
            return [[describe(key), describe(item, names)] for key, item in value.items()]
        if isinstance(value, ModuleType):
            used = {name: vars(value)[name] for name in sorted(names & vars(value).keys())}
            return describe(used, names) if self._is_users(value.__name__) else value.__name__
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, property | cached_property):
            return describe(value.fget if isinstance(value, property) else value.func)
        if isinstance(value, MethodType):
            return describe([value.__func__, value.__self__])
        if isinstance(value, partial | partialmethod):
            return describe([value.func, value.args, value.keywords])
        if callable(as_list := getattr(value, "tolist", None)):
            return describe(as_list())
        own = self._is_users(type(value).__module__)
        if not own and hasattr(value, "__wrapped__"):  # as by `staticmethod` or `cache`
            return describe(value.__wrapped__)
        # A library's object is known by its plain settings; its innards may differ in each process.
        state = {
            name: item
            for name, item in getattr(value, "__dict__", {}).items()
            if own or isinstance(item, str | int | float) or hasattr(item, "tolist")
        }
        buffers = dict(getattr(value, "named_buffers", dict)())
        return describe([type(value), getattr(value, "__name__", None), state, buffers])

    def _definition(self, value: type | FunctionType) -> object:
        if not self._is_users(value.__module__):
            return [str(value.__module__).partition(".")[0].lstrip("_"), value.__qualname__]
        if isinstance(value, type):
            members = {n: m for n, m in vars(value).items() if _is_written_out(value, n, m)}
            specs = fields(value) if is_dataclass(value) else ()
            factories = [(spec.name, spec.default_factory) for spec in specs]
            return self.describe([value.__bases__, members, factories])
        names = frozenset(name for code in _nested(value.__code__) for name in code.co_names)
        named = {name: value.__globals__[name] for name in sorted(names & value.__globals__.keys())}
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        own = [_written(value.__code__), value.__defaults__, value.__kwdefaults__, enclosed]
        return [self.describe(own), self.describe(named, names)]
