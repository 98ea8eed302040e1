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
from typing import Any, NamedTuple, TypeAlias, TypeGuard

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


class _Loads(NamedTuple):
    """The outside names that some code loads, each with the attributes taken from it."""

    paths: tuple[Path, ...]
    deferred: tuple[tuple[str, Path], ...]
    """Those that it hands to the kit's `ask` or `then`, each after the name of that method."""
    direct: frozenset[Path]
    """Those that it loads anywhere else."""
    imports: tuple[str, ...]


@cache
def _names_loaded(code: CodeType) -> _Loads:
    loads: list[tuple[str, Path]] = []
    imports = []
    for each in codes(code):
        extends_path = False
        method = ""
        for step in dis.get_instructions(each):
            is_enclosed = step.opname.endswith("DEREF") and step.argval in code.co_freevars
            is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
            if is_enclosed or step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                loads.append((method, (step.argval,)))
                extends_path = True
                method = "" if method == "then" else method  # which takes one function
            elif extends_path and is_attribute:
                loads[-1] = loads[-1][0], (*loads[-1][1], step.argval)
            elif step.opname != "EXTENDED_ARG":
                extends_path = False
                if is_attribute and step.argval in ("ask", "then"):
                    method = step.argval
                elif step.opname in ("POP_TOP", "RETURN_VALUE"):  # the end of a statement
                    method = ""
                elif step.opname == "IMPORT_NAME":
                    imports.append(step.argval)
    return _Loads(
        paths=tuple(dict.fromkeys(path for _, path in loads)),
        deferred=tuple((method, path) for method, path in loads if method),
        direct=frozenset(path for method, path in loads if not method),
        imports=tuple(imports),
    )


def imported_by(function: FunctionType) -> tuple[str, ...]:
    """The modules that a function imports as it runs."""
    return _names_loaded(function.__code__).imports


def deferred_by(function: FunctionType, values: Mapping[Path, Any]) -> dict[Path, Any]:
    """Of the values that a function reads: the moves that it asks for, and what it does `then`."""
    return {
        path: values[path]
        for method, path in _names_loaded(function.__code__).deferred
        if path in values and (method == "then" or unwrapped(values[path]) is not values[path])
    }


def _called_by(function: FunctionType, values: Mapping[Path, Any]) -> set[FunctionType]:
    later = deferred_by(function, values).keys() - _names_loaded(function.__code__).direct
    now = (unwrapped(value) for path, value in values.items() if path not in later)
    return set(filter(is_followed, now))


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
    for path in _names_loaded(function.__code__).paths:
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
    """The built-in names that a function reads, such as `len`."""
    names = {path[0] for path in _names_loaded(function.__code__).paths}
    return names - function.__globals__.keys() - set(function.__code__.co_freevars)


def recursive_among(functions: Mapping[FunctionType, Mapping[Path, Any]]) -> set[FunctionType]:
    """Find the users' functions that can call themselves, given what each function reads."""

    def reaches_itself(start: FunctionType) -> bool:
        met, waiting = set[FunctionType](), [start]
        while waiting:
            caller = waiting.pop()
            callees = _called_by(caller, functions[caller])
            waiting += callees.intersection(functions) - met
            met |= callees
        return start in met

    return {each for each in functions if not is_built_in(each) and reaches_itself(each)}
