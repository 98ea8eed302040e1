"""How numba is set up for game code, which is many small functions with very short loops."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from llvmlite import binding
from numba import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.cpython import slicing

# Each of these adds branches that hang on the cards, which the processor cannot predict: the first
# to unroll loops of unknown length, the second in place of conditional moves. LLVM has both on for
# x86, and ignores a switch that it does not know.
_BRANCHY_OPTIMISATIONS = ("unroll-runtime", "x86-cmov-converter")


class _Unfinished(JITCodeLibrary):
    """LLVM code that can be linked into a caller, but not run."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)


class HelperCompiler(Compiler):
    """For functions that are only ever inlined into an entry point.

    numba optimises each function and generates machine code for it, then does both again in every
    caller. Doing so once, for the entry point, takes a quarter off the time to compile.
    """

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unfinished(target.codegen(), "helper"), *rest)


def _switch_branchy_optimisations(*, on: bool) -> None:
    for name in _BRANCHY_OPTIMISATIONS:
        binding.set_option("meeplesim", f"-{name}={int(on)}")


@contextmanager
def tuned_for_games(checked: bool) -> Iterator[None]:
    """Change some of numba's habits, while holding the lock that keeps other compilations out."""
    with global_compiler_lock:
        before = config.LOOP_VECTORIZE, slicing.fix_index
        # Over four rows or five seats, setting a vector loop up costs more than it saves.
        config.LOOP_VECTORIZE = 0
        _switch_branchy_optimisations(on=False)
        if not checked:
            # The built-in code never counts from an array's end, so it need not test for that.
            slicing.fix_index = lambda builder, index, size: index
        try:
            yield
        finally:
            config.LOOP_VECTORIZE, slicing.fix_index = before
            _switch_branchy_optimisations(on=True)
