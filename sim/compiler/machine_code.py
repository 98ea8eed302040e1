"""Machine code for a function: from memory, from the cache, or freshly compiled."""

import gc
import hashlib
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.compiler import cache as disk
from meeplesim._src.sim.compiler.cache import are_present, symbols_needed, toolchain
from meeplesim._src.sim.compiler.identity import described_layout, identify, look_afresh
from meeplesim._src.sim.compiler.reach import Bindings


@dataclass(frozen=True)
class MachineCode:
    call: Callable[..., int]
    """Runs it without the interpreter's lock. It does not check its arguments' types."""
    address: int
    """Where other compiled code can call it."""
    result: Any
    """numba's `CompileResult`, which owns the code."""
    only_reads: tuple[bool, ...]
    """For a function of records: whether LLVM has proved that it never writes to each."""


_loaded: dict[str, MachineCode] = {}
_lock = threading.RLock()


def _only_reads(result: Any) -> tuple[bool, ...]:
    # numba puts the places for the result and for an exception first.
    _, _, *arguments = result.library.get_function(result.fndesc.llvm_func_name).arguments
    return tuple(bool({b"readonly", b"readnone"} & set(each.attributes)) for each in arguments)


def _machine_code(result: Any, only_reads: tuple[bool, ...]) -> MachineCode:
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return MachineCode(result.entry_point, address, result, only_reads)


def _load_cached(key: str) -> MachineCode | None:
    """Load cached code, or return None if anything at all is wrong with it."""
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    stored = disk.read(key)
    with global_compiler_lock, suppress(Exception):
        context = cpu_target.target_context
        parts, only_reads, symbols = pickle.loads(stored or b"")
        # Loading all of numba takes longer than a short run. Most code needs no more than its
        # memory management, and built-in code not even that.
        for load in (lambda: None, lambda: rtsys.initialize(context), context.refresh):
            load()
            if are_present(symbols):
                return _machine_code(CompileResult._rebuild(context, *parts), only_reads)
    return None


def _store(key: str, code: MachineCode) -> None:
    from numba.core.serialize import dumps

    symbols = symbols_needed(code.result.library._final_module)
    # Such code points into this process's memory.
    if code.result.library.has_dynamic_globals or not are_present(symbols):
        return
    if not disk.write(key, dumps((code.result._reduce(), code.only_reads, symbols))):
        notices.warn_once(
            f"cannot write to {disk.cache_folder()}, so every run compiles afresh; "
            "set MEEPLESIM_CACHE to a writable folder"
        )


def _key(
    function: Any, examples: tuple[Any, ...], bindings: Bindings, checked: bool
) -> tuple[str, bool]:
    """Return the code's cache key, and whether it may be kept on disk."""
    identity = identify(function, bindings)
    types = [(described_layout(np.asarray(each).dtype), np.ndim(each)) for each in examples]
    described = repr((identity.key, types, checked, toolchain()))
    return hashlib.sha256(described.encode()).hexdigest()[:32], identity.may_be_stored


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the collector, since compiling makes millions of objects and little garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This moves the new objects to the oldest generation without searching them.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def compiled(
    function: Any,
    examples: tuple[Any, ...],
    bindings: Bindings,
    *,
    checked: bool,
    title: str,
    meanwhile: Callable[[], AbstractContextManager[Any]] = nullcontext,
) -> MachineCode:
    """Compile a function that returns an integer, for arguments typed like the examples.

    With `checked`, every index is checked, also in the helpers that the function calls.
    `meanwhile` is entered only if there is anything to compile.
    """
    with _lock:
        key, may_store = _key(function, examples, bindings, checked)
        if key not in _loaded:
            look_afresh()  # in a notebook, a global may have changed since the request began
            key, may_store = _key(function, examples, bindings, checked)
        code = _loaded.get(key) or (_load_cached(key) if may_store else None)
        if code is None:
            how_often = " (once; later runs use the cache)" if may_store else ""
            with (
                notices.working(f"Compiling {title}{how_often}"),
                meanwhile(),
                _without_garbage_collection(),
            ):
                from meeplesim._src.sim.compiler.link import compile_now

                result = compile_now(function, examples, bindings, checked)
            code = _machine_code(result, _only_reads(result))
            if may_store:
                _store(key, code)
        _loaded[key] = code
        return code
