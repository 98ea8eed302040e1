"""Whether cached code suits this process: the same toolchain, and every symbol that it needs."""

import hashlib
import re
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError

SHARED = "meeplesim "
"""Begins the symbol of one of our functions that is compiled apart, and called by name."""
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
