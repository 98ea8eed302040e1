"""Machine code for a function: from memory, from the cache, or freshly compiled."""

import hashlib
import pickle
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sim.basics import notices
from sim.compiler import cache as disk
from sim.compiler.reach import Bindings, fingerprint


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


@cache
def _toolchain() -> str:
    """Everything outside a function that shapes its machine code."""
    import llvmlite.binding as llvm
    import numba

    own_sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    processor = (
        llvm.get_process_triple(),
        numba.config.CPU_NAME or llvm.get_host_cpu_name(),
        numba.config.CPU_FEATURES or llvm.get_host_cpu_features().flatten(),
    )
    settings = (numba.config.OPT, numba.config.BOUNDSCHECK)
    described = (own_sources, processor, settings, numba.__version__, np.__version__, sys.version)
    return hashlib.sha256(repr(described).encode()).hexdigest()


@cache
def _type_name(kind: Any) -> str:
    return repr(kind)


def _only_reads(result: Any) -> tuple[bool, ...]:
    # numba puts the places for the result and for an exception first.
    _, _, *arguments = result.library.get_function(result.fndesc.llvm_func_name).arguments
    return tuple(bool({b"readonly", b"readnone"} & set(each.attributes)) for each in arguments)


def _machine_code(result: Any, only_reads: tuple[bool, ...]) -> MachineCode:
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return MachineCode(result.entry_point, address, result, only_reads)


def _restored(stored: bytes, checked: bool) -> MachineCode:
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    with global_compiler_lock:
        # Only checked code can allocate. The rest is spared the start-up of numba's runtime.
        if checked:
            cpu_target.target_context.refresh()
        parts, only_reads = pickle.loads(stored)
        return _machine_code(CompileResult._rebuild(cpu_target.target_context, *parts), only_reads)


def _compiled_and_stored(key: str, title: str, *request: Any) -> MachineCode:
    from numba.core.serialize import dumps

    from sim.compiler.link import compile_now

    with notices.working(f"Compiling {title} (once; later runs use the cache)"):
        result = compile_now(*request)
    code = _machine_code(result, _only_reads(result))
    if result.library.has_dynamic_globals:  # it points into this process's memory
        return code
    if not disk.write(key, dumps((result._reduce(), code.only_reads))):
        notices.warn_once(
            f"cannot write to {disk.cache_folder()}, so every run compiles afresh; "
            "set MEEPLESIM_CACHE to a writable folder"
        )
    return code


def compiled(
    function: Any, examples: tuple[Any, ...], bindings: Bindings, *, checked: bool, title: str
) -> MachineCode:
    """Compile a function that returns an integer, for arguments typed like the examples.

    With `checked`, every index is checked, also in the helpers that the function calls.
    """
    types = [(_type_name(getattr(each, "dtype", int)), np.ndim(each)) for each in examples]
    described = repr((fingerprint(function, bindings), types, checked, _toolchain()))
    key = hashlib.sha256(described.encode()).hexdigest()[:32]
    with _lock:
        if key not in _loaded:
            stored = disk.read(key)
            if stored is None:
                request = (function, examples, bindings, checked)
                _loaded[key] = _compiled_and_stored(key, title, *request)
            else:
                _loaded[key] = _restored(stored, checked)
        return _loaded[key]
