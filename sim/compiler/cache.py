"""The folder of compiled code, and whether an entry suits this process.

The folder may be missing, read-only or shared by several processes.
"""

import hashlib
import os
import re
import secrets
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from meeplesim._src.sim.basics.errors import InputError

_DIGEST_BYTES = 32


def cache_folder() -> Path:
    chosen = os.environ.get("MEEPLESIM_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("meeplesim", appauthor=False)


def _checksum(key: str, contents: bytes) -> bytes:
    return hashlib.sha256(key.encode() + contents).digest()


def read(key: str) -> bytes | None:
    """Return what was stored under the key, or None if it is missing or damaged."""
    try:
        stored = (cache_folder() / key).read_bytes()
    except OSError:
        return None
    digest = stored[:_DIGEST_BYTES]
    contents = stored[_DIGEST_BYTES:]
    return contents if _checksum(key, contents) == digest else None


def write(key: str, contents: bytes) -> bool:
    """Store the contents all at once, so that no reader sees half. Says whether it worked."""
    draft = cache_folder() / f"{key}.{secrets.token_hex(4)}.part"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_checksum(key, contents) + contents)
        draft.replace(cache_folder() / key)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return False
    return True


_SHARED_PREFIX = "meeplesim "
"""Begins the symbol of a kit function that is compiled on its own, and called by name."""
_IRRELEVANT_SETTINGS = re.compile("THREAD|CACHE|CUDA|COLOR")
"""These settings of numba's do not affect our machine code."""


@cache
def toolchain() -> str:
    """Hash everything outside a function that affects its machine code."""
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
        if name.isupper() and isinstance(value, int | str) and not _IRRELEVANT_SETTINGS.search(name)
    ]
    versions = numba.__version__, llvm.llvm_version_info, np.__version__, sys.version
    described = (own_sources, processor, settings, versions)
    return hashlib.sha256(repr(described).encode()).hexdigest()


def symbols_needed(module: Any) -> list[str]:
    """What an LLVM module expects to find in the process that loads it."""
    parts = (*module.functions, *module.global_variables)
    return [each.name for each in parts if each.is_declaration and each.name[:5] != "llvm."]


def are_present(symbols: list[str]) -> bool:
    """Whether the process has all these symbols. LLVM would abort it on a missing one."""
    from llvmlite.binding import address_of_symbol

    for symbol in symbols:
        if symbol.startswith(_SHARED_PREFIX) and not address_of_symbol(symbol):
            _, module, name = symbol.split(" ")[:3]
            getattr(import_module(module), name).provide()
    return all(map(address_of_symbol, symbols))
