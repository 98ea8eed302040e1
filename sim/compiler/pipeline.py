"""How numba is set up for game code, which is many small functions with very short loops."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any

from llvmlite import binding
from numba import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import IRProcessing
from numba.cpython import slicing

from meeplesim._src.sim.compiler.ordinary.checks import CheckAssigned, CheckedLowering
from meeplesim._src.sim.compiler.recursion import CheckDepthFirst

# Each of these adds branches that hang on the cards, which the processor cannot predict: the first
# to unroll loops of unknown length, the second in place of conditional moves. LLVM has both on for
# x86, and ignores a switch that it does not know.
_BRANCHY_OPTIMISATIONS = ("unroll-runtime", "x86-cmov-converter")
_FIX_INDEX = slicing.fix_index


class Unfinished(JITCodeLibrary):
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


@cache
def compiler_for(*, is_helper: bool, is_users: bool, recurs: bool) -> type:
    """numba's pipeline for one function.

    A helper is only ever inlined into an entry point. numba would optimise it and generate its
    machine code, and then do both again in every caller. Doing so once takes much less time.
    """

    class Pipeline(CompilerBase):
        def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
            library = Unfinished(target.codegen(), "helper") if is_helper else library
            super().__init__(typing, target, library, *rest)

        def define_pipelines(self) -> list[Any]:
            pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
            if recurs:
                pipeline.add_pass_after(CheckDepthFirst, IRProcessing)
            if is_users:
                pipeline.add_pass_after(CheckAssigned, IRProcessing)
                pipeline.passes = [
                    (CheckedLowering if step is NativeLowering else step, title)
                    for step, title in pipeline.passes
                ]
            pipeline.finalize()
            return [pipeline]

    return Pipeline


def _switch_branchy_optimisations(*, on: bool) -> None:
    for name in _BRANCHY_OPTIMISATIONS:
        binding.set_option("meeplesim", f"-{name}={int(on)}")


@contextmanager
def _replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def _as_it_is(builder: Any, index: Any, size: Any) -> Any:
    return index


@contextmanager
def tuned_for_games(checked: bool) -> Iterator[None]:
    """Change some of numba's habits, while holding the lock that keeps other compilations out."""
    with global_compiler_lock, ExitStack() as undo:
        # Over four rows or five seats, setting a vector loop up costs more than it saves.
        undo.enter_context(_replaced(config, "LOOP_VECTORIZE", 0))
        _switch_branchy_optimisations(on=False)
        undo.callback(_switch_branchy_optimisations, on=True)
        # The built-in code never counts from an array's end, so it need not test for that.
        undo.enter_context(_replaced(slicing, "fix_index", _FIX_INDEX if checked else _as_it_is))
        if gc.isenabled():  # compiling makes many objects, and little garbage
            gc.disable()
            undo.callback(gc.enable)
        yield
