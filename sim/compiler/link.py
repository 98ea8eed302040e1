"""Hands a plain function, and all that it calls, to numba."""

import itertools
import secrets
import warnings
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core.bytecode import FunctionIdentity
from numba.core.compiler import Compiler

from sim.compiler import intrinsics
from sim.compiler.pipeline import HelperCompiler, tuned_for_games
from sim.compiler.reach import Bindings, enclosed, fingerprint, is_followed, is_library, reads
from sim.parts.primitive import is_primitive

# numba numbers its symbols from 1 in every process. Cached code from two processes could then
# share a symbol, and the one loaded first would silently serve both.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(56))

_helpers: dict[tuple[str, bool], Any] = {}


def _dispatcher(function: FunctionType, checked: bool, *, is_entry: bool) -> Any:
    return numba.njit(
        nogil=True,
        boundscheck=checked,
        error_model="python" if checked else "numpy",
        # The built-in code allocates nothing, so it needs no reference counting.
        _nrt=checked,
        forceinline=not is_entry,
        no_cpython_wrapper=not is_entry,
        no_cfunc_wrapper=True,
        pipeline_class=Compiler if is_entry else HelperCompiler,
    )(function)


def _linked(function: Any, bindings: Bindings, checked: bool, *, is_entry: bool = False) -> Any:
    """A numba twin of the function, in whose scope every function is such a twin too."""
    key = (fingerprint(function, bindings), checked)
    if not is_entry and key in _helpers:
        return _helpers[key]

    cells = {name: CellType(value) for name, value in enclosed(function).items()}
    # Cached code imports the module that it names, and a user's may be gone by then.
    scope = {**function.__globals__, "__name__": __package__}
    twin = FunctionType(
        function.__code__, scope, function.__name__, function.__defaults__, tuple(cells.values())
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    dispatcher = _dispatcher(twin, checked, is_entry=is_entry)
    if not is_entry:
        _helpers[key] = dispatcher  # before its callees, which may call it back

    replaced = ModuleType("scope")
    for (*modules, name), value in reads(function, bindings).items():
        first = (scope | enclosed(function))[modules[0]] if modules else None
        if first is not None and is_library(first.__name__):
            continue
        holder = replaced
        for module in modules:
            holder = vars(holder).setdefault(module, ModuleType(module))
        if is_followed(value):
            value = _linked(value, bindings, checked)
        elif is_primitive(value):
            value = getattr(intrinsics, value.__name__)
        setattr(holder, name, value)
    for name, value in vars(replaced).items():
        if name in cells:
            cells[name].cell_contents = value
        elif not name.startswith("__"):
            scope[name] = value
    return dispatcher


def compile_now(function: Any, examples: tuple[Any, ...], bindings: Bindings, checked: bool) -> Any:
    """numba's `CompileResult` for arguments of the same types as the examples."""
    signature = tuple(numba.typeof(example) for example in examples)
    with tuned_for_games(checked), warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        dispatcher = _linked(function, bindings, checked, is_entry=True)
        dispatcher.compile(numba.int64(*signature))
    result = dispatcher.overloads[signature]
    # The helpers' constants, which `print` needs, are known to no machine code yet.
    for environment in result._find_referenced_environments():
        result.library.codegen.set_env(environment.env_name, environment)
    return result
