"""Compiles users' functions with checks wherever machine code would part from Python in silence.

Machine code has 64-bit numbers, narrower fields, variables that start as 0, and no way to be
interrupted. Each check raises an exception that names the user's line.
"""

import operator
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from numba import types
from numba.core import analysis, cgutils, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import TypingError
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import intrinsic

from meeplesim._src.sim.compiler.diagnosis import OUR_WORDS
from meeplesim._src.sim.compiler.ordinary.kinds import WORD
from meeplesim._src.sim.compiler.ordinary.mistakes import mistake_in
from meeplesim._src.sim.compiler.ordinary.words import comparison_by_word
from meeplesim._src.sim.parts.plain import LOST_FRACTION, does_not_fit

MOST_ITERATIONS = 10_000_000
_ENDLESS = f"this loop went round {MOST_ITERATIONS:,} times in one move, so it seems never to end"
_TOO_LARGE = "the result needs more than the 64 bits that compiled code has"
_BELOW_ZERO = "the result is below 0, but both numbers are unsigned; put int() round one of them"
_NEGATIVE_POWER = "a whole number to a negative power is a fraction; write the base as in 2.0"

_WITH_OVERFLOW = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_KEEP_LOW_BITS = {*_WITH_OVERFLOW, operator.xor, operator.or_, operator.lshift, operator.rshift}
_IN_PLACE = {operator.iadd: operator.add, operator.isub: operator.sub, operator.imul: operator.mul}


def _operation(expression: Any) -> Any:
    """The function of an expression with two operands, such as `operator.add` for `+` and `+=`."""
    kind = getattr(expression, "op", "")
    if kind == "inplace_binop":
        return expression.immutable_fn
    return expression.fn if kind == "binop" else None


def _all_fit(values: Any, low: int, high: int) -> bool:
    for value in np.asarray(values).flat:
        if not low <= value <= high or value != int(value):
            return False
    return True


@cache
def _result_fits(operation: Callable[[Any, Any], Any]) -> Callable[..., bool]:
    def fits(array: Any, other: Any, low: int, high: int) -> bool:
        for value in operation(array.astype(np.int64), other).flat:
            if not low <= value <= high or value != int(value):
                return False
        return True

    return fits


class _CheckedLower(Lower):
    """numba's step from typed instructions to LLVM code, with our checks around each."""

    def _fail_if(self, condition: Any, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.return_exception(error, (message,), loc=self.loc)

    def _kind(self, variable: ir.Var) -> Any:
        return types.unliteral(self.typeof(variable.name))

    def _as(self, variable: ir.Var, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    def lower_inst(self, inst: Any) -> None:
        if problem := mistake_in(inst, self.fndesc):
            raise TypingError(OUR_WORDS + problem, loc=inst.loc)
        if isinstance(inst, ir.SetAttr):
            self._check_store(self.fndesc.calltypes[inst].args[-1], inst.value)
        elif isinstance(inst, ir.SetItem | ir.StaticSetItem):
            target = self.typeof(inst.target.name)
            if isinstance(target, types.Array | types.List):
                self._check_store(target, inst.value)
        elif isinstance(inst, ir.Assign) and inst.target.name not in self._masked:
            self._check_arithmetic(inst.value)
        super().lower_inst(inst)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        kinds = self._kind(expr.lhs), self._kind(expr.rhs)
        if plan := comparison_by_word(op, kinds):
            values = self.loadvar(expr.lhs.name), self.loadvar(expr.rhs.name)
            return plan.generate(self.context, self.builder, values)
        result = super().lower_binop(resty, expr, op)
        if op in (operator.lshift, operator.rshift) and resty == types.int64:
            return self._shifted(op, expr, result)
        return result

    def _shifted(self, operation: Any, expression: Any, result: Any) -> Any:
        """A processor takes a shift's length modulo 64."""
        builder = self.builder
        number, length = (self._as(each, types.int64) for each in (expression.lhs, expression.rhs))
        self._fail_if(builder.icmp_signed("<", length, WORD(0)), ValueError, "negative shift count")
        all_gone = WORD(0) if operation is operator.lshift else builder.ashr(number, WORD(63))
        return builder.select(builder.icmp_signed(">", length, WORD(63)), all_gone, result)

    def _check_store(self, place: Any, value: ir.Var) -> None:
        field, given = getattr(place, "dtype", place), self._kind(value)
        if not isinstance(field, types.Integer):
            return
        builder, too_large = self.builder, does_not_fit(field.bitwidth)
        if isinstance(given, types.Float):
            number = self._as(value, types.float64)
            whole = builder.fptosi(number, WORD)
            is_huge = builder.fcmp_unordered(
                ">=", builder.fmul(number, number), number.type(2.0**126)
            )
            self._fail_if(is_huge, OverflowError, too_large)
            is_cut = builder.fcmp_unordered("!=", builder.sitofp(whole, number.type), number)
            self._fail_if(is_cut, OverflowError, LOST_FRACTION)
        elif isinstance(given, types.Integer):
            whole = self._as(value, types.int64)
        else:
            item = getattr(given, "dtype", None)
            if isinstance(item, types.Number) and item not in (field, types.uint64):
                self._check_all(_all_fit, field, value)
            return
        if field.bitwidth < 64:
            from_lowest = builder.sub(whole, WORD(field.minval))
            is_outside = builder.icmp_unsigned(">", from_lowest, WORD(field.maxval - field.minval))
            self._fail_if(is_outside, OverflowError, too_large)

    def _check_all(self, fits: Callable[..., bool], field: Any, *operands: ir.Var) -> None:
        kinds = [self._kind(each) for each in operands]
        signature = types.boolean(*kinds, types.int64, types.int64)
        ends = WORD(field.minval), WORD(min(field.maxval, 2**63 - 1))
        values = [*map(self._as, operands, kinds), *ends]
        do_fit = self.context.compile_internal(self.builder, fits, signature, values)
        problem = f"{does_not_fit(field.bitwidth)}, or is a fraction"
        self._fail_if(self.builder.not_(do_fit), OverflowError, problem)

    @cached_property
    def _masked(self) -> set[str]:
        """The variables that are used only under a constant mask, as in a hash. They may wrap."""
        uses: dict[str, list[Any]] = {}
        for inst in (inst for block in self.blocks.values() for inst in block.body):
            read = inst.value if isinstance(inst, ir.Assign) else inst
            variables = [read] if isinstance(read, ir.Var) else getattr(read, "list_vars", list)()
            for variable in variables:
                uses.setdefault(variable.name, []).append(inst)

        def keeps_masked(inst: Any) -> bool:
            if not isinstance(inst, ir.Assign):
                return False
            passes_on = isinstance(inst.value, ir.Var) or _operation(inst.value) in _KEEP_LOW_BITS
            if _operation(inst.value) is operator.and_:
                operands = (self.typeof(each.name) for each in inst.value.list_vars())
                return any(getattr(each, "literal_value", -1) >= 0 for each in operands)
            return passes_on and inst.target.name in masked

        masked: set[str] = set()
        while more := {name for name in uses.keys() - masked if all(map(keeps_masked, uses[name]))}:
            masked |= more
        return masked

    def _check_arithmetic(self, expression: Any) -> None:
        builder, operation = self.builder, _operation(expression)
        if getattr(expression, "op", "") == "unary" and expression.fn is operator.neg:
            if getattr(self._kind(expression.value), "signed", True) is False:
                is_positive = cgutils.is_true(builder, self.loadvar(expression.value.name))
                self._fail_if(is_positive, OverflowError, _BELOW_ZERO)
            return
        if operation is None:
            return
        left, right = self._kind(expression.lhs), self._kind(expression.rhs)
        if isinstance(left, types.Array) and expression.fn in _IN_PLACE:
            is_whole = isinstance(getattr(right, "dtype", right), types.Integer | types.Boolean)
            if isinstance(left.dtype, types.Integer) and (left.dtype.bitwidth < 64 or not is_whole):
                self._check_all(_result_fits(operation), left.dtype, expression.lhs, expression.rhs)
            return
        result = self.fndesc.calltypes[expression].return_type
        if not all(isinstance(each, types.Integer) for each in (left, right, result)):
            return
        first, second = self._as(expression.lhs, types.int64), self._as(expression.rhs, types.int64)
        if operation in _WITH_OVERFLOW:
            name = f"{'s' if result.signed else 'u'}{_WITH_OVERFLOW[operation]}_with_overflow"
            overflows = builder.extract_value(getattr(builder, name)(first, second), 1)
            is_unsigned_difference = operation is operator.sub and not result.signed
            self._fail_if(
                overflows, OverflowError, _BELOW_ZERO if is_unsigned_difference else _TOO_LARGE
            )
        elif operation is operator.lshift:
            self._check_shift(first, second)
        elif operation is operator.pow:
            self._check_power(first, second)

    def _check_shift(self, number: Any, length: Any) -> None:
        """A bit set may use the 64th bit, so only bits that fall off the end count."""
        builder = self.builder
        within = builder.and_(length, WORD(63))
        shifted = builder.shl(number, within)
        is_lost = builder.and_(
            builder.icmp_signed("!=", builder.lshr(shifted, within), number),
            builder.icmp_signed("!=", builder.ashr(shifted, within), number),
        )
        is_far = builder.and_(
            builder.icmp_signed(">", length, WORD(63)), cgutils.is_true(builder, number)
        )
        is_forward = builder.icmp_signed(">=", length, WORD(0))
        self._fail_if(
            builder.and_(is_forward, builder.or_(is_lost, is_far)), OverflowError, _TOO_LARGE
        )

    def _check_power(self, base: Any, exponent: Any) -> None:
        builder = self.builder
        is_negative = builder.icmp_signed("<", exponent, WORD(0))
        is_a_unit = builder.icmp_signed("==", builder.mul(base, base), WORD(1))
        self._fail_if(
            builder.and_(is_negative, builder.not_(is_a_unit)), ValueError, _NEGATIVE_POWER
        )
        signature = types.boolean(types.int64, types.int64)
        is_huge = self.context.compile_internal(
            builder, _is_huge_power, signature, (base, exponent)
        )
        self._fail_if(is_huge, OverflowError, _TOO_LARGE)

    def _may_be_endless(self, header: ir.Block) -> bool:
        """A `while` loop may, and so may a loop over a list, which can grow meanwhile."""
        steps = [each.value for each in header.find_exprs("iternext")]
        return not steps or isinstance(self.typeof(steps[0].name), types.ListIter)

    @cached_property
    def _loop_headers(self) -> list[ir.Block]:
        loops = analysis.compute_cfg_from_blocks(self.blocks).loops().values()
        headers = (self.blocks[loop.header] for loop in loops)
        return [each for each in headers if self._may_be_endless(each)]

    @cached_property
    def _iterations(self) -> Any:
        """Counts for all the loops of one call."""
        with self.builder.goto_entry_block():
            return cgutils.alloca_once_value(self.builder, WORD(0))

    def pre_block(self, block: ir.Block) -> None:
        super().pre_block(block)
        if self.generator_info is None and any(block is each for each in self._loop_headers):
            # The body's first line follows the line of the `while`, whose test ends each round.
            within = [b for b in self.blocks.values() if isinstance(b.terminator, ir.Branch)]
            label = next(label for label, each in self.blocks.items() if each is block)
            tests = [b.terminator.loc for b in within if label in b.terminator.get_targets()]
            self.loc = min([block.body[0].loc, *tests], key=lambda loc: loc.line or block.loc.line)
            count = self.builder.add(self.builder.load(self._iterations), WORD(1))
            self.builder.store(count, self._iterations)
            is_endless = self.builder.icmp_signed(">", count, WORD(MOST_ITERATIONS))
            self._fail_if(is_endless, RuntimeError, _ENDLESS)


def _is_huge_power(base: int, exponent: int) -> bool:
    return bool(abs(float(base)) ** max(exponent, 0) >= 2.0**63)


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(NativeLowering):
    _name = "meeplesim_checked_lowering"

    @property
    def lowering_class(self) -> type:
        return _CheckedLower


@cache
def _requirement(name: str) -> Any:
    @intrinsic
    def require_assigned(typing: Any, flag: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            with cgutils.if_unlikely(builder, builder.not_(arguments[0])):
                message = f"{name} is read before it has been given a value"
                context.call_conv.return_user_exc(builder, UnboundLocalError, (message,))
            return context.get_dummy_value()

        return types.void(types.boolean), generate

    return require_assigned


def _maybe_unassigned(function_ir: Any) -> list[str]:
    """The variables that some path reads before it has given them a value.

    numba's own liveness analysis leaves out exactly those.
    """
    blocks = function_ir.blocks
    found = analysis.compute_use_defs(blocks)
    needed = {label: set(found.usemap[label]) for label in blocks}
    has_grown = True
    while has_grown:
        has_grown = False
        for label, block in blocks.items():
            later = set().union(*(needed[each] for each in block.terminator.get_targets()))
            if more := later - found.defmap[label] - needed[label]:
                needed[label] |= more
                has_grown = True
    code = function_ir.func_id.code
    names = {name.partition(".")[0] for name in needed[min(blocks)]}
    return sorted(names & {*code.co_varnames, *code.co_cellvars})


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckAssigned(FunctionPass):
    """Keeps a flag beside each variable that may be read too early. numba would read it as 0."""

    _name = "meeplesim_check_assigned"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if not (names := _maybe_unassigned(state.func_ir)):
            return False
        blocks = state.func_ir.blocks
        entry = blocks[min(blocks)]
        flags = {name: entry.scope.redefine(f"has_{name}", entry.loc) for name in names}

        def checked(inst: Any) -> Iterator[Any]:
            read = inst.value if isinstance(inst, ir.Assign) else inst
            variables = [read] if isinstance(read, ir.Var) else getattr(read, "list_vars", list)()
            for name in (each.name.partition(".")[0] for each in variables):
                if name in flags:
                    require, nothing = (entry.scope.make_temp(inst.loc) for _ in range(2))
                    yield ir.Assign(
                        ir.Global("require", _requirement(name), inst.loc), require, inst.loc
                    )
                    yield ir.Assign(
                        ir.Expr.call(require, [flags[name]], (), inst.loc), nothing, inst.loc
                    )
            yield inst
            if (
                isinstance(inst, ir.Assign)
                and (name := inst.target.name.partition(".")[0]) in flags
            ):
                yield ir.Assign(ir.Const(True, inst.loc), flags[name], inst.loc)

        for block in blocks.values():
            block.body = [each for inst in block.body for each in checked(inst)]
        entry.body[:0] = [
            ir.Assign(ir.Const(False, entry.loc), f, entry.loc) for f in flags.values()
        ]
        state.func_ir._definitions = build_definitions(blocks)
        state.typingctx.refresh()  # so that it knows the functions that were made just now
        return True
