"""Finds the functions and values that a function reads, and says whose they are."""

import dis
import os
import sys
import sysconfig
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, TypeGuard

from meeplesim._src.sim.parts.primitive import is_primitive

Bindings: TypeAlias = Mapping[str, Any]
"""Values that stand in for the placeholders of `sim.define.protocol`."""

Path: TypeAlias = tuple[str, ...]

PLACEHOLDERS = "meeplesim._src.sim.define.protocol"
CORE = "meeplesim._src.sim."
"""How the module names of the engine and the built-in games begin."""
LOADED = "meeplesim_loaded_"
"""How the module names of users' loaded files begin."""
_LIBRARIES = {"numpy", "numba", "llvmlite", "scipy", "pandas", "pyarrow", "typing_extensions"}
_MEMOISED = type(lru_cache(len))


@cache
def _is_pythons_own(file: str | None) -> bool:
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix + os.sep + "DLLs")
    return file is None or os.path.realpath(file).startswith(tuple(map(os.path.realpath, homes)))


def is_library(module_name: str | None) -> bool:
    package = (module_name or "").partition(".")[0]
    if package in sys.stdlib_module_names:  # unless a user's file has that name, as `turtle.py`
        return _is_pythons_own(getattr(sys.modules.get(package), "__file__", None))
    return package in _LIBRARIES or package.startswith("namedtuple_")  # Python makes that up


def is_users_module(module_name: str | None) -> bool:
    package = (module_name or "").partition(".")[0]
    return not is_library(package) and package != "meeplesim"


def is_built_in(function: Any) -> bool:
    """Whether it is part of meeplesim. Other code is compiled with every check, and kept apart."""
    return (function.__module__ or "").startswith((CORE, "meeplesim._src.strategies."))


def is_followed(value: object) -> TypeGuard[FunctionType]:
    """Whether this is a function to compile from its own code."""
    return (
        isinstance(value, FunctionType)
        and not is_library(value.__module__)
        and not is_primitive(value)
    )


def is_namespace(value: object) -> bool:
    """Whether its attributes are looked up once, when compiling."""
    is_class = isinstance(value, type) and not is_library(value.__module__)
    return is_class or isinstance(value, ModuleType)


def codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and generators inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


@cache
def _names_loaded(code: CodeType) -> tuple[tuple[Path, ...], tuple[str, ...]]:
    """Each outside name that the code loads, with the attributes taken from it; and its imports."""
    paths: list[Path] = []
    imports = []
    for each in codes(code):
        extends_path = False
        for step in dis.get_instructions(each):
            is_enclosed = step.opname.endswith("DEREF") and step.argval in code.co_freevars
            if is_enclosed or step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                paths.append((step.argval,))
                extends_path = True
            elif extends_path and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                paths[-1] += (step.argval,)
            elif step.opname != "EXTENDED_ARG":
                extends_path = False
                imports += [step.argval] * (step.opname == "IMPORT_NAME")
    return tuple(dict.fromkeys(paths)), tuple(imports)


def imported_by(function: FunctionType) -> tuple[str, ...]:
    """The modules that a function imports as it runs."""
    return _names_loaded(function.__code__)[1]


def enclosed(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            values[name] = cell.cell_contents
    return values


def unwrapped(value: Any) -> Any:
    """The plain function behind one that numba, `functools.cache` or `strategy` has wrapped."""
    if hasattr(type(value), "py_func") or type(value).__name__ == "CPUDispatcher":
        return value.py_func
    return unwrapped(value.__wrapped__) if isinstance(value, _MEMOISED) else value


def reads(function: FunctionType, bindings: Bindings) -> dict[Path, Any]:
    """The outside values that a function reads, by their path through any modules and classes."""
    scope = ChainMap(enclosed(function), function.__globals__)
    found = {}
    for path in _names_loaded(function.__code__)[0]:
        if path[0] not in scope:
            continue
        value, depth = scope[path[0]], 1
        while is_namespace(value) and depth < len(path):
            if value.__name__ == PLACEHOLDERS and path[depth] in bindings:
                value = bindings[path[depth]]
            elif hasattr(value, path[depth]):
                value = getattr(value, path[depth])
            else:
                break
            depth += 1
        found[path[:depth]] = value
    return found


def built_ins_read(function: FunctionType) -> set[str]:
    """The names that it leaves to Python, such as `len`."""
    names = {path[0] for path in _names_loaded(function.__code__)[0]}
    return names - function.__globals__.keys() - set(function.__code__.co_freevars)


def in_circles(functions: Mapping[FunctionType, Mapping[Path, Any]]) -> set[FunctionType]:
    """Those of users' functions that reach themselves, given what each function reads."""

    def reaches_itself(start: FunctionType) -> bool:
        met, waiting = set[FunctionType](), [start]
        while waiting:
            callees = set(filter(is_followed, map(unwrapped, functions[waiting.pop()].values())))
            waiting += callees.intersection(functions) - met
            met |= callees
        return start in met

    return {each for each in functions if not is_built_in(each) and reaches_itself(each)}
