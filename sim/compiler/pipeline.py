"""The passes with which numba compiles game code, which is many small functions."""

import itertools
import operator
import secrets
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import errors, typed_passes, untyped_passes
from numba.core.compiler import CompilerBase, DefaultPassBuilder, Flags
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.funcdesc import default_mangler
from numba.core.registry import CPUDispatcher
from numba.core.typing import signature

from meeplesim._src.sim.compiler.libraries import EntryLibrary, HelperLibrary
from meeplesim._src.sim.compiler.lowering import (
    PLAIN_NUMBERS,
    DirectLower,
    is_element,
    scalar_call_type,
)
from meeplesim._src.sim.compiler.ordinary.checks import CheckAssigned, CheckedLowering
from meeplesim._src.sim.compiler.reach import codes
from meeplesim._src.sim.compiler.recursion import GuardRecursion

# numba numbers its symbols from 1 in every process. Cached code from two processes could then
# share a symbol, and the one loaded first would silently serve both.
_symbol_numbers = itertools.count(secrets.randbits(56))

_NUMBERS_AND_ARRAYS = (*PLAIN_NUMBERS, types.Boolean, types.Array, types.NestedArray)

call_types: dict[Any, Any] = {}
"""The signatures of the calls to library functions in one compilation. `link` clears it."""


def _widened(kind: Any) -> Any:
    if type(kind) in (types.IntegerLiteral, types.BooleanLiteral):
        kind = kind.literal_type
    return types.int64 if type(kind) is types.Integer and kind.bitwidth < 64 else kind


class WideningDispatcher(CPUDispatcher):
    """Compiles a function once for all whole numbers, not for each width and each constant."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        widened = {name: _widened(kind) for name, kind in dict(keywords).items()}
        try:
            return super().get_call_template(tuple(map(_widened, arguments)), widened)
        except errors.TypingError:  # it may need to know a constant
            return super().get_call_template(arguments, keywords)


@cache
def _operator_type(context: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    return context.resolve_function_type(function, arguments, {})


class _RememberingContext:
    """numba's typing context, but it works out the type of each call only once."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_getattr(self, kind: Any, name: str) -> Any:
        if type(kind) is types.Record and name in kind.fields:
            return kind.typeof(name)
        return self._context.resolve_getattr(kind, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if function is operator.getitem and is_element(*arguments):
            return signature(arguments[0].dtype, *arguments)
        if keywords or not isinstance(function, types.Function | types.Dispatcher):
            return self._context.resolve_function_type(function, arguments, keywords)
        called = getattr(function, "typing_key", None)
        is_operator = getattr(called, "__module__", "") == "_operator"
        if is_operator and all(type(each) in _NUMBERS_AND_ARRAYS for each in arguments):
            arguments = tuple(map(types.unliteral, arguments))
            if not any(isinstance(each, types.Array) for each in arguments):
                return _operator_type(self._context, function, arguments)
        key = (function, *arguments)
        if key not in call_types:
            if result := scalar_call_type(self._context, function, arguments):
                call_types[key] = result(*map(types.unliteral, arguments))
            else:
                call_types[key] = self._context.resolve_function_type(function, arguments, {})
        return call_types[key]


@register_pass(mutates_CFG=True, analysis_only=False)
class _TypeInference(typed_passes.NopythonTypeInference):
    _name = "meeplesim_type_inference"

    def run_pass(self, state: Any) -> Any:
        context = state.typingctx
        state.typingctx = _RememberingContext(state.typingctx)
        try:
            return super().run_pass(state)
        finally:
            state.typingctx = context


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "meeplesim_lowering"
    lowering_class = DirectLower


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringWithChecks(typed_passes.NativeLowering):
    _name = "meeplesim_lowering_with_checks"
    lowering_class = type("Lower", (CheckedLowering().lowering_class, DirectLower), {})


def _can_skip(step: type, state: Any) -> bool:
    """Whether the pass would do nothing useful for one of our own functions."""
    if step is untyped_passes.InlineClosureLikes:
        return len(list(codes(state.func_id.code))) == 1
    if step is typed_passes.NopythonRewrites:
        return not any(isinstance(each, types.StringLiteral) for each in state.typemap.values())
    if step is typed_passes.IRLegalization:  # which marks where memory is freed
        return not state.flags.nrt
    # LLVM does the inlining, and nothing reads the annotations.
    return step in (typed_passes.InlineOverloads, typed_passes.AnnotateTypes)


class _Passes(PassManager):
    """Runs passes without numba's timing and logging, which take longer than most passes."""

    def __init__(self, *, is_users: bool, recurs: bool) -> None:
        super().__init__("nopython")
        self._is_users = is_users
        replacements = {
            typed_passes.NopythonTypeInference: _TypeInference,
            typed_passes.NativeLowering: _LoweringWithChecks if is_users else _Lowering,
        }
        usual = SimpleNamespace(func_ir=None, flags=Flags())
        usual.flags.enable_ssa = True
        for step, title in DefaultPassBuilder.define_nopython_pipeline(usual).passes:
            self.add_pass(replacements.get(step, step), title)
        if recurs:
            self.add_pass_after(GuardRecursion, untyped_passes.IRProcessing)
        if is_users:
            self.add_pass_after(CheckAssigned, untyped_passes.IRProcessing)
        self.finalize()

    def _runPass(self, index: int, step: Any, state: Any) -> None:
        if self._is_users or not _can_skip(type(step), state):
            step.analysis = self._analysis
            with errors.new_error_context(f"Pass {step.name()}"):  # type: ignore[attr-defined]
                step.run_pass(state)


def _symbol(number: int, name: str, arguments: Any, *, abi_tags: Any = (), uid: Any = None) -> Any:
    """The function's number identifies it, so its symbol need not spell its records out."""
    if uid == number:
        return default_mangler(name, (), uid=uid)
    return default_mangler(name, arguments, abi_tags=abi_tags, uid=uid)


@cache
def compiler_for(*, is_helper: bool, is_users: bool, recurs: bool) -> type:
    """Return the class of numba's compiler for one function.

    A helper, which is neither the entry point nor recursive, stays LLVM code, to be inlined.
    """
    passes = _Passes(is_users=is_users, recurs=recurs)
    library = HelperLibrary if is_helper else EntryLibrary

    class Compiler(CompilerBase):
        def define_pipelines(self) -> list[Any]:
            function = self.state.func_id
            function.unique_id = next(_symbol_numbers)
            self.state.library = library(self.state.targetctx.codegen(), function.func_qualname)
            if not recurs:
                self.state.targetctx.mangler = partial(_symbol, function.unique_id)
            return [passes]

    return Compiler
