"""Hands a plain function, and all that it calls, to numba."""

import warnings
from collections import ChainMap
from importlib import import_module
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from meeplesim._src.sim.compiler import intrinsics
from meeplesim._src.sim.compiler.helper_cache import HelperCache
from meeplesim._src.sim.compiler.identity import identify, users_overloads
from meeplesim._src.sim.compiler.ordinary.kinds import linked_by
from meeplesim._src.sim.compiler.ordinary.operations import named_numbers_in_ufuncs
from meeplesim._src.sim.compiler.ordinary.rewriting import rewritten
from meeplesim._src.sim.compiler.ordinary.values import held, with_names, words_within
from meeplesim._src.sim.compiler.pipeline import WideningDispatcher, call_types, compiler_for
from meeplesim._src.sim.compiler.reach import (
    Bindings,
    codes,
    enclosed,
    is_built_in,
    is_followed,
    is_library,
    is_users_module,
    reads,
    unwrapped,
)
from meeplesim._src.sim.parts.primitive import is_primitive
from meeplesim._src.sim.parts.records import why_absent

_helpers: dict[tuple[str, bool], Any] = {}


class _Linker:
    """Makes a *twin* of each function: a copy for numba, which calls the twins of its callees."""

    def __init__(self, entry: FunctionType | None, bindings: Bindings, checked: bool) -> None:
        self._entry = entry
        self._bindings = bindings
        self._checked = checked
        self._overloaded = [each for each, _ in users_overloads()]
        self._twins: dict[FunctionType, Any] = {}

    def twin(self, function: FunctionType) -> Any:
        if function in self._twins:
            return self._twins[function]
        identity = identify(function, self._bindings)
        key = (identity.key, self._checked)
        if function is not self._entry and key in _helpers:
            return self._twins.setdefault(function, _helpers[key])

        code, constants = (function.__code__, {}) if is_built_in(function) else rewritten(function)
        cells = {name: CellType() for name in code.co_freevars}
        # Cached code imports the module that it names, and a user's may be gone by then.
        scope = {"__name__": __package__} | {n: self._value(v) for n, v in constants.items()}
        defaults = tuple(map(self._value, function.__defaults__ or ()))
        twin = FunctionType(code, scope, function.__name__, defaults, (*cells.values(),))
        twin.__kwdefaults__ = function.__kwdefaults__
        # Before its callees, which may call it back.
        self._twins[function] = self._dispatcher(twin, function)
        # Only users' code is edited, and a first run should not pay for storing its parts.
        if self._checked and function is not self._entry and identity.may_be_stored:
            self._twins[function]._cache = HelperCache(identity.key)
        try:
            names = self._names(function)
        except Exception:
            # numba may try again, and must then meet the same error, not a half-made twin.
            del self._twins[function]
            raise
        for name, value in names.items():
            if name in cells:
                cells[name].cell_contents = value
            else:
                scope[name] = value
        if function is not self._entry:
            _helpers[key] = self._twins[function]
        return self._twins[function]

    def _dispatcher(self, twin: FunctionType, function: FunctionType) -> Any:
        is_entry = function is self._entry
        recurs = function in identify(function, self._bindings).recursive
        is_users = is_users_module(function.__module__)
        pipeline = compiler_for(
            is_helper=not (is_entry or recurs), is_users=is_users, recurs=recurs
        )
        options = {
            "nopython": True,
            "nogil": True,
            "boundscheck": self._checked,
            "error_model": "python" if self._checked else "numpy",
            # The built-in code allocates nothing, so it needs no reference counting.
            "_nrt": self._checked,
            "forceinline": not (is_entry or recurs),
            "no_cpython_wrapper": not is_entry,
            "no_cfunc_wrapper": True,
        }
        # The checks on users' code need to know its constants, such as the mask of a hash.
        kind = CPUDispatcher if is_users else WideningDispatcher
        dispatcher = kind(twin, locals={}, targetoptions=options, pipeline_class=pipeline)
        dispatcher.is_users = is_users
        return dispatcher

    def _names(self, function: FunctionType) -> dict[str, Any]:
        """Build a twin's globals. Users' modules and classes become modules of what is read."""
        outside = ChainMap(enclosed(function), function.__globals__)
        values = reads(function, self._bindings)
        names = ModuleType("names")
        for path, value in values.items():
            *holders, name = path
            first = outside[path[0]]
            if isinstance(first, ModuleType) and is_library(first.__name__):
                setattr(names, path[0], first)
            elif not any(path[:length] in values for length in range(len(path))):
                holder = names
                for each in holders:
                    holder = vars(holder).setdefault(each, ModuleType(each))
                setattr(holder, name, self._value(value))
        return {path[0]: getattr(names, path[0]) for path in values}

    def _value(self, value: Any) -> Any:
        value = unwrapped(value)
        if is_followed(value):
            return value if value in self._overloaded else self.twin(value)
        if is_primitive(value):
            home = import_module(getattr(value, "compiled_in", intrinsics.__name__))
            return getattr(home, value.__name__)
        return held(value, self._value)


def twin_of(function: Any, checked: bool = True) -> Any:
    """A helper's dispatcher, for numba types whose methods are plain functions."""
    return _Linker(None, {}, checked).twin(function)


def compile_now(function: Any, examples: tuple[Any, ...], bindings: Bindings, checked: bool) -> Any:
    """Compile for arguments of the examples' types, and return numba's `CompileResult`."""
    identity = identify(function, bindings)
    linker = _Linker(function, bindings, checked)
    users = identity.users
    names = {name for each in users for code in codes(each.__code__) for name in code.co_names}
    layouts = [np.asarray(each).dtype for each in examples]
    # A choice may be compared with a card table's word, as it may with a text.
    texts = identity.texts.union(*map(words_within, layouts)) if users else set()
    linking = linked_by(linker.twin, names, identity.texts if users else set())
    with global_compiler_lock, linking, named_numbers_in_ufuncs(), warnings.catch_warnings():
        signature = tuple(
            with_names(numba.typeof(each), layout, texts)
            for each, layout in zip(examples, layouts, strict=True)
        )
        warnings.simplefilter("ignore", numba.NumbaWarning)
        call_types.clear()
        try:
            dispatcher = linker.twin(function)
            dispatcher.compile(numba.int64(*signature))
            HelperCache.store_pending()
        except BaseException as error:
            _helpers.clear()  # some may be half made
            HelperCache.pending.clear()
            if isinstance(error, KeyError):  # which is how numba says that a field is missing
                error.__notes__ = [why_absent(layout, str(error.args[0])) for layout in layouts]
            raise
        finally:
            call_types.clear()
    result = dispatcher.overloads[signature]
    # The helpers' constants, which `print` needs, are known to no machine code yet.
    for environment in result._find_referenced_environments():
        result.library.codegen.set_env(environment.env_name, environment)
    return result
