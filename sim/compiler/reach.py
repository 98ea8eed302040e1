"""Finds the functions and values that a function reads, and fingerprints them."""

import dis
import enum
import hashlib
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from sim.parts.primitive import is_primitive

Bindings: TypeAlias = Mapping[str, Any]
"""Values that stand in for the placeholders of `sim.define.protocol`."""

Path: TypeAlias = tuple[str, ...]

PLACEHOLDERS = "sim.define.protocol"
OWN_MODULES = ("sim", "strategies", "analysis", "meeplesim", "cli")
LOADED = "meeplesim_loaded_"
"""How the module names of users' loaded files begin."""
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba", "scipy", "pandas"}
_LOAD_GLOBAL, _LOAD_DEREF, _CACHE = (dis.opmap[n] for n in ("LOAD_GLOBAL", "LOAD_DEREF", "CACHE"))
_LOAD_ATTRIBUTE = {dis.opmap[name] for name in ("LOAD_ATTR", "LOAD_METHOD") if name in dis.opmap}
_ATTRIBUTE_SHIFT = 1 if sys.version_info >= (3, 12) else 0


def is_library(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in _LIBRARIES


def is_users_module(module_name: str | None) -> bool:
    package = (module_name or "").partition(".")[0]
    return not is_library(package) and package not in OWN_MODULES


def is_built_in(function: Any) -> bool:
    """Whether it is part of meeplesim. Other code is compiled with every check, and kept apart."""
    package, dot, _ = (function.__module__ or "").partition(".")
    return bool(dot) and package in ("sim", "strategies")


def is_followed(value: object) -> TypeGuard[FunctionType]:
    """Whether this is a function to compile from its own code."""
    return (
        isinstance(value, FunctionType)
        and not is_library(value.__module__)
        and not is_primitive(value)
    )


def _instructions(code: CodeType) -> Iterator[tuple[int, int]]:
    # `dis.get_instructions` would add a tenth of a second to every start.
    extension = 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == dis.EXTENDED_ARG:
            extension = (extension | argument) << 8
        elif operation != _CACHE:
            yield operation, extension | argument
            extension = 0


@cache
def _paths_read(code: CodeType) -> tuple[Path, ...]:
    """Each global or enclosed name that the code loads, with the attributes taken from it."""
    variables = tuple(dict.fromkeys(code.co_varnames + code.co_cellvars + code.co_freevars))
    paths: list[Path] = []
    extends_path = False
    for operation, argument in _instructions(code):
        if operation == _LOAD_GLOBAL:
            paths.append((code.co_names[argument >> 1],))
        elif operation == _LOAD_DEREF:
            paths.append((variables[argument],))
        elif operation in _LOAD_ATTRIBUTE and extends_path:
            paths[-1] += (code.co_names[argument >> _ATTRIBUTE_SHIFT],)
        else:
            extends_path = False
            continue
        extends_path = True
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            paths += _paths_read(constant)
    return tuple(dict.fromkeys(path for path in paths if path[0] not in code.co_cellvars))


def enclosed(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells}


def _unwrapped(value: Any) -> Any:
    """The plain function behind one that numba or `strategy` has wrapped."""
    if hasattr(type(value), "py_func") or type(value).__name__ == "CPUDispatcher":
        return value.py_func
    return value


def reads(function: FunctionType, bindings: Bindings) -> dict[Path, Any]:
    """The outside values that a function reads, by their path through any modules."""
    scope = ChainMap(enclosed(function), function.__globals__)
    found = {}
    for path in _paths_read(function.__code__):
        if path[0] not in scope:
            continue
        value, depth = scope[path[0]], 1
        while isinstance(value, ModuleType) and depth < len(path):
            if value.__name__ == PLACEHOLDERS and path[depth] in bindings:
                value = bindings[path[depth]]
            elif hasattr(value, path[depth]):
                value = getattr(value, path[depth])
            else:
                break
            depth += 1
        found[path[:depth]] = _unwrapped(value)
    return found


def reach(function: Any, bindings: Bindings) -> dict[FunctionType, dict[Path, Any]]:
    """The function and all that it calls, however indirectly, each with what it reads."""
    reached: dict[FunctionType, dict[Path, Any]] = {}
    waiting = [function]
    while waiting:
        current = waiting.pop()
        if current not in reached:
            reached[current] = reads(current, bindings)
            waiting += filter(is_followed, reached[current].values())
    return reached


def spelled_out(value: Any) -> Any:
    """A form of the value whose `repr` is complete, and the same in every process."""
    if isinstance(value, CodeType):
        names = (value.co_names, value.co_varnames[: value.co_argcount])
        return value.co_code, value.co_exceptiontable, names, spelled_out(value.co_consts)
    if isinstance(value, np.ndarray | np.void):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [spelled_out(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(repr(spelled_out(item)) for item in value)
    if isinstance(value, dict):
        return spelled_out(list(value.items()))
    if isinstance(value, enum.EnumMeta):
        return list(map(repr, value))
    if value is None or isinstance(value, int | float | complex | str | bytes | enum.Enum):
        return value
    if isinstance(value, np.generic | np.dtype):
        return value
    return getattr(value, "__name__", type(value).__name__), getattr(value, "_fields", ())


def fingerprint(function: Any, bindings: Bindings) -> str:
    """A hash of the code that a function can run and the values that it can read.

    Comments, file names and line numbers are no part of it.
    """
    if all(is_built_in(each) and not each.__closure__ for each in (function, *bindings.values())):
        return _built_in_fingerprint(function, tuple(bindings.items()))
    return _fingerprint(function, bindings)


@cache
def _built_in_fingerprint(function: Any, bindings: tuple[tuple[str, Any], ...]) -> str:
    """Unlike a notebook's, this code and its constants cannot change within a process."""
    return _fingerprint(function, dict(bindings))


def _fingerprint(function: Any, bindings: Bindings) -> str:
    reached = reach(function, bindings)
    numbers = {each: number for number, each in enumerate(reached)}
    contents = [
        (
            spelled_out((each.__code__, each.__defaults__, each.__kwdefaults__)),
            [
                (path, ("function", numbers[value]) if is_followed(value) else spelled_out(value))
                for path, value in values.items()
            ],
        )
        for each, values in reached.items()
    ]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:32]
