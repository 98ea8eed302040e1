"""Machine code for a function: from memory, from the cache, or freshly compiled."""

import hashlib
import pickle
import re
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from sim.basics import notices
from sim.basics.errors import InputError
from sim.compiler import cache as disk
from sim.compiler.identity import identify, look_afresh, spelled_layout
from sim.compiler.reach import Bindings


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


SHARED = "meeplesim "
"""Begins the symbol of one of our functions that is compiled apart, and called by name."""
_loaded: dict[str, MachineCode] = {}
_lock = threading.RLock()
_NO_MATTER = re.compile("THREAD|CACHE|CUDA|COLOR")
"""Those of numba's settings that shape no code of ours."""


@cache
def toolchain() -> str:
    """Everything outside a function that shapes its machine code."""
    import llvmlite.binding as llvm
    import numba

    if numba.config.DISABLE_JIT:
        raise InputError(
            "NUMBA_DISABLE_JIT is set, but meeplesim needs numba's compiler; unset it, and use "
            "--plain to run your own code uncompiled"
        )
    own_sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features()
    settings = [
        (name, value)
        for name, value in sorted(vars(numba.config).items())
        if name.isupper() and isinstance(value, int | str) and not _NO_MATTER.search(name)
    ]
    versions = numba.__version__, llvm.llvm_version_info, np.__version__, sys.version
    described = (own_sources, processor, settings, versions)
    return hashlib.sha256(repr(described).encode()).hexdigest()


def _only_reads(result: Any) -> tuple[bool, ...]:
    # numba puts the places for the result and for an exception first.
    _, _, *arguments = result.library.get_function(result.fndesc.llvm_func_name).arguments
    return tuple(bool({b"readonly", b"readnone"} & set(each.attributes)) for each in arguments)


def symbols_needed(module: Any) -> list[str]:
    """What an LLVM module expects to find in the process that loads it."""
    parts = (*module.functions, *module.global_variables)
    return [each.name for each in parts if each.is_declaration and each.name[:5] != "llvm."]


def are_present(symbols: list[str]) -> bool:
    """LLVM ends the process if it loads code that needs a symbol which is not."""
    from llvmlite.binding import address_of_symbol

    for symbol in symbols:
        if symbol.startswith(SHARED) and not address_of_symbol(symbol):
            _, module, name = symbol.split(" ")[:3]
            getattr(import_module(module), name).provide()
    return all(map(address_of_symbol, symbols))


def _machine_code(result: Any, only_reads: tuple[bool, ...]) -> MachineCode:
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return MachineCode(result.entry_point, address, result, only_reads)


def _restored(key: str) -> MachineCode | None:
    """The cached code, unless anything at all is wrong with it."""
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    stored = disk.read(key)
    with global_compiler_lock, suppress(Exception):
        context = cpu_target.target_context
        parts, only_reads, symbols = pickle.loads(stored or b"")
        # Most code allocates nothing, and is spared the start-up of numba's runtime.
        if not are_present(symbols):
            context.refresh()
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
    """What the code is kept under, and whether it may be kept on disk."""
    identity = identify(function, bindings)
    types = [(spelled_layout(np.asarray(each).dtype), np.ndim(each)) for each in examples]
    described = repr((identity.key, types, checked, toolchain()))
    return hashlib.sha256(described.encode()).hexdigest()[:32], identity.may_be_stored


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
        code = _loaded.get(key) or (_restored(key) if may_store else None)
        if code is None:
            from sim.compiler.link import compile_now

            how_often = " (once; later runs use the cache)" if may_store else ""
            with notices.working(f"Compiling {title}{how_often}"), meanwhile():
                result = compile_now(function, examples, bindings, checked)
            code = _machine_code(result, _only_reads(result))
            if may_store:
                _store(key, code)
        _loaded[key] = code
        return code
