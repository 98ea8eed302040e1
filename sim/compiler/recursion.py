"""Turns recursion that runs away into a `RecursionError`, where it would overflow the stack."""

import ctypes
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic

_MOST_STACK_BYTES = 1 << 20
"""Some thousands of calls, and half of the smallest stack that Python gives a thread."""
_WORD = llvm.IntType(64)

# Each thread notes the highest address at which it has entered a recursive function. Unlike a
# count of calls, that needs no undoing when a call returns or raises.
ctypes.pythonapi.PyThread_tss_alloc.restype = ctypes.c_void_p
_SLOT = ctypes.pythonapi.PyThread_tss_alloc()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_SLOT))


@intrinsic
def _check_depth(typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def on_slot(name: str, result: Any, *more: Any) -> Any:
            kind = llvm.FunctionType(result, [_WORD] * (1 + len(more)))
            function = cgutils.get_or_insert_function(builder.module, kind, name)
            return builder.call(function, [_WORD(_SLOT), *more])

        here = builder.ptrtoint(cgutils.alloca_once(builder, _WORD), _WORD)
        depth = builder.sub(on_slot("PyThread_tss_get", _WORD), here)
        with cgutils.if_unlikely(builder, builder.icmp_signed("<", depth, _WORD(0))):
            on_slot("PyThread_tss_set", llvm.IntType(32), here)
        is_too_deep = builder.icmp_signed(">", depth, _WORD(_MOST_STACK_BYTES))
        with cgutils.if_unlikely(builder, is_too_deep):
            message = "maximum recursion depth exceeded"
            context.call_conv.return_user_exc(builder, RecursionError, (message,))
        return context.get_dummy_value()

    return types.void(), generate


@register_pass(mutates_CFG=False, analysis_only=False)
class GuardRecursion(FunctionPass):
    _name = "meeplesim_check_depth_first"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        block = state.func_ir.blocks[min(state.func_ir.blocks)]
        check, nothing = (block.scope.make_temp(block.loc) for _ in range(2))
        values = (
            ir.Global("check_depth", _check_depth, block.loc),
            ir.Expr.call(check, (), (), block.loc),
        )
        block.body[:0] = map(ir.Assign, values, (check, nothing), [block.loc] * 2)
        return True
