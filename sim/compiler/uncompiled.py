"""Runs what would be compiled as plain Python, where `print`, a debugger and tracebacks work."""

from collections.abc import Callable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.reach import PLACEHOLDERS, Bindings, is_followed, is_library
from meeplesim._src.sim.parts.plain import plain

Replacements = Mapping[Callable[..., Any], Callable[..., Any]]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


class _Linker:
    def __init__(self, bindings: Bindings, replacements: Replacements) -> None:
        self._bindings, self._twins = bindings, dict(replacements)

    def linked(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return value if is_library(value.__name__) else self._module(value)
        if isinstance(value, np.ndarray):
            return plain(value)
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
        code, scope = function.__code__, dict(function.__globals__)
        cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
        twin = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        twin.__kwdefaults__ = function.__kwdefaults__
        self._twins[function] = twin  # before its callees, which may call it back
        for name in scope.keys() & _names(code):
            scope[name] = self.linked(scope[name])
        for cell in cells:
            cell.cell_contents = self.linked(cell.cell_contents)
        return twin


def uncompiled(function: Any, bindings: Bindings, replacements: Replacements) -> Callable[..., Any]:
    """A twin of the function, with the placeholders bound, and some of its callees replaced."""
    twin: Callable[..., Any] = _Linker(bindings, replacements).linked(function)
    return twin
