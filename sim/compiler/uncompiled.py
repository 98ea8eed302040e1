"""Runs what would be compiled as plain Python, where `print`, a debugger and tracebacks work."""

import ast
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.reach import (
    PLACEHOLDERS,
    Bindings,
    codes,
    is_built_in,
    is_followed,
    is_library,
)
from meeplesim._src.sim.compiler.source import recompiled
from meeplesim._src.sim.parts.plain import keyed, plain

Replacements = Mapping[Callable[..., Any], Callable[..., Any]]
_KEYED = "_meeplesim_keyed"


def _wrap_look_ups(definition: ast.FunctionDef) -> bool:
    """Turn `a[key]` into `keyed(a)[key]`, and `key in a` and `a.get(key)` likewise."""

    def wrapped(container: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name(_KEYED, ast.Load()), [container], [])
        return ast.copy_location(call, container)

    for node in list(ast.walk(definition)):
        is_get = isinstance(node, ast.Attribute) and node.attr == "get"
        if (is_get or isinstance(node, ast.Subscript)) and isinstance(vars(node)["ctx"], ast.Load):
            vars(node)["value"] = wrapped(vars(node)["value"])
        elif isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = wrapped(node.comparators[-1])
    return True


@lru_cache(1024)
def _with_keyed_look_ups(code: CodeType, file: str) -> CodeType:
    """`file` is only for the cache, to which equal code in two files would be the same."""
    return recompiled(code, _wrap_look_ups)


class _Linker:
    def __init__(self, bindings: Bindings, replacements: Replacements) -> None:
        self._bindings, self._twins = bindings, dict(replacements)

    def linked(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return value if is_library(value.__name__) else self._module(value)
        if isinstance(value, np.ndarray):
            return plain(value)
        if type(value) is list and value and all(map(is_followed, value)):
            return [self.linked(each) for each in value]
        if callable(value) and not isinstance(value, type):
            value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType) and value in self._twins:
            return self._twins[value]
        return self._twin(value) if is_followed(value) else value

    def _module(self, module: ModuleType) -> ModuleType:
        bound = self._bindings if module.__name__ == PLACEHOLDERS else {}
        stand_in = ModuleType(module.__name__)

        def look_up(name: str) -> Any:
            value = self.linked(bound[name] if name in bound else getattr(module, name))
            return vars(stand_in).setdefault(name, value)

        vars(stand_in)["__getattr__"] = look_up
        return stand_in

    def _twin(self, function: FunctionType) -> FunctionType:
        code = function.__code__
        scope = {**function.__globals__, _KEYED: keyed}
        names = {name for each in codes(code) for name in each.co_names}
        if not is_built_in(function):
            code = _with_keyed_look_ups(code, code.co_filename)
        cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
        twin = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        twin.__kwdefaults__ = function.__kwdefaults__
        self._twins[function] = twin  # before its callees, which may call it back
        for name in scope.keys() & names:
            scope[name] = self.linked(scope[name])
        for cell in cells:
            cell.cell_contents = self.linked(cell.cell_contents)
        return twin


def uncompiled(function: Any, bindings: Bindings, replacements: Replacements) -> Callable[..., Any]:
    """A twin of the function, with the placeholders bound, and some of its callees replaced."""
    twin: Callable[..., Any] = _Linker(bindings, replacements).linked(function)
    return twin
