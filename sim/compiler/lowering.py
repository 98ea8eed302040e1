"""Short LLVM code for the few operations of which game code mostly consists.

numba's own code for them is general and long, and writing it takes most of a compilation. Anything
else is left to numba.
"""

import operator
from functools import cached_property
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.unsafe import eh
from numba.np import arrayobj

WORD = llvm.IntType(64)
_ITEMS, _DATA, _SHAPE, _STRIDES = 2, 4, 5, 6
"""Positions within numba's structure for an array."""
PLAIN_NUMBERS = (types.Integer, types.IntegerLiteral, types.Float)
_ONE_NUMBER = (types.Integer, types.Float, types.Boolean)
_ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod", "and_", "or_", "xor", "lshift", "rshift")
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_DIRECT_OPERATORS = {getattr(operator, name) for name in (*_ARITHMETIC, *_COMPARISONS)}
_IS_BETTER = {min: operator.lt, max: operator.gt}


def scalar_call_type(context: Any, function: Any, arguments: Any) -> Any:
    """The result's type, if this is `min`, `max` or `int` of plain numbers. Otherwise None.

    numba would compile a function of its own for each of these.
    """
    if not all(type(each) in PLAIN_NUMBERS for each in arguments):
        return None
    kinds = [types.unliteral(each) for each in arguments]
    called = getattr(function, "typing_key", None)
    if (called is min or called is max) and len(kinds) > 1:
        return context.unify_types(*kinds)
    if called is int and len(kinds) == 1:
        return kinds[0] if isinstance(kinds[0], types.Integer) else types.int64
    return None


def _has_length(kind: Any) -> bool:
    return type(kind) in (types.Array, types.NestedArray) and kind.ndim > 0


def is_element(array: Any, index: Any) -> bool:
    """Whether an index of this type picks one element of a contiguous array by whole numbers."""
    if type(array) not in (types.Array, types.NestedArray) or array.layout != "C":
        return False
    indexes = list(index) if isinstance(index, types.BaseTuple) else [index]
    return len(indexes) == array.ndim > 0 and all(isinstance(i, types.Integer) for i in indexes)


def set_alias_label(access: Any, label: str) -> None:
    """Label a load or a store for LLVM's type-based alias analysis.

    Accesses with different labels are taken never to touch the same memory, so a write to one field
    does not make the code read all the others again. One without a label may touch any.
    """
    metadata = access.module.add_metadata
    kind = metadata([label, metadata(["fields"]), WORD(0)])
    access.set_metadata("tbaa", metadata([kind, kind, WORD(0)]))


def array_over(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """Make a contiguous array over memory that it does not own."""
    structure = context.get_value_type(kind)
    item_size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    array = structure([None, None, None, item_size, None, None, None])
    array = builder.insert_value(array, builder.bitcast(data, structure.elements[_DATA]), _DATA)
    items = WORD(1)
    for axis in reversed(range(len(shape))):
        array = builder.insert_value(array, shape[axis], [_SHAPE, axis])
        array = builder.insert_value(array, builder.mul(items, WORD(item_size)), [_STRIDES, axis])
        items = builder.mul(items, shape[axis])
    return builder.insert_value(array, items, _ITEMS)


def data_of(builder: Any, array: Any) -> Any:
    """The address of an array's first element."""
    return builder.extract_value(array, _DATA)


class DirectLower(Lower):
    """numba's step from typed instructions to LLVM code, with our shorter forms."""

    def init(self) -> None:
        super().init()
        self._counts_references = True
        self._hints: dict[int, Any] = {}
        self._values_from_entry: dict[str, Any] = {}
        self._last_range: Any = None

    def _value_as(self, variable: ir.Var, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    @cached_property
    def _passes_errors_on(self) -> bool:
        """Whether an exception simply ends the function."""
        values = (
            inst.value for each in self.blocks.values() for inst in each.find_insts(ir.Assign)
        )
        catches = any(isinstance(v, ir.Global) and v.value is eh.exception_check for v in values)
        return not catches and self.generator_info is None

    # Variables

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def getvar(self, name: str) -> Any:
        self._alloca_var(name, self.typeof(name))
        return super().getvar(name)

    def loadvar(self, name: str) -> Any:
        if name in self._values_from_entry:
            return self._values_from_entry[name]
        return super().loadvar(name)

    @cached_property
    def _definitions(self) -> Any:
        return build_definitions(self.blocks)

    @cached_property
    def _set_only_on_entry(self) -> set[str]:
        """The variables, such as most arguments, that never change after the first block."""
        if self.generator_info is not None:
            return set()
        names = (each.target.name for each in self.blocks[self.firstblk].find_insts(ir.Assign))
        return {name for name in names if len(self._definitions[name]) == 1}

    @cached_property
    def _borrowed(self) -> set[str]:
        """The arrays that outlive the call, such as arguments, and so need no reference count."""
        if self.generator_info is not None:
            return set()
        found: set[str] = set()
        for name, (value, *others) in self._definitions.items():
            if others or not isinstance(self.typeof(name), types.Array):
                continue
            is_copy = isinstance(value, ir.Var) and value.name in found
            if is_copy or isinstance(value, ir.Arg | ir.Global) or self._field_read_by(value):
                found.add(name)
        return found

    def _is_counted(self, name: str) -> bool:
        if not self.context.enable_nrt or name in self._borrowed:
            return False
        return bool(self.context.data_model_manager[self.typeof(name)].contains_nrt_meminfo())

    def incref(self, kind: Any, value: Any) -> None:
        if self._counts_references:
            super().incref(kind, value)

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, ir.Del):
            if self._is_counted(inst.value):
                self.delvar(inst.value)
        elif isinstance(inst, ir.Assign) and not self._is_counted(inst.target.name):
            self._assign_uncounted(inst)
        else:
            super().lower_inst(inst)
            if isinstance(inst, ir.SetAttr):
                self._label_field(self.typeof(inst.target.name), inst.attr, llvm.StoreInstr)

    def _assign_uncounted(self, inst: ir.Assign) -> None:
        name = inst.target.name
        self._counts_references = name not in self._borrowed
        value = self.lower_assign(self.typeof(name), inst)
        self._counts_references = True
        if name in self._set_only_on_entry:
            self._values_from_entry[name] = value
        elif name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    # Records

    def _field_read_by(self, expression: Any) -> Any:
        """The field's type, if the expression reads a field of a plain record."""
        if not isinstance(expression, ir.Expr) or expression.op != "getattr":
            return None
        record = self.typeof(expression.value.name)
        is_field = type(record) is types.Record and expression.attr in record.fields
        return record.typeof(expression.attr) if is_field else None

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if field := self._field_read_by(expression):
            record = expression.value.name
            name = expression.attr
            kind = self.typeof(record)
            address = self.loadvar(record)
            if isinstance(field, types.NestedArray):
                value = self._array_field(field, address, kind.offset(name))
            else:
                value = arrayobj.record_getattr(self.context, self.builder, kind, address, name)
                self._label_field(kind, name, llvm.LoadInstr)
            return self.context.cast(self.builder, value, field, result)
        if expression.op == "static_getitem" and expression.index_var is not None:
            array = expression.value
            index = expression.index_var
            if self._is_element(array, index):
                signature = self.fndesc.calltypes[expression]
                return self.lower_getitem(result, expression, array, index, signature)
        if expression.op in ("getiter", "iternext", "pair_first", "pair_second"):
            value = self._step_of_range(expression)
            if value is not None:
                return value
        return super().lower_expr(result, expression)

    def _array_field(self, field: Any, record: Any, offset: int) -> Any:
        item = self.context.get_data_type(field.dtype)
        sizes = (field.nitems, field.strides[-1])
        array = self.context.get_value_type(field)(
            [None, None, *sizes, None, list(field.shape), list(field.strides)]
        )
        data = cgutils.get_record_member(self.builder, record, offset, item)
        return self.builder.insert_value(array, data, _DATA)

    # Arrays

    def _is_element(self, array: ir.Var, index: ir.Var) -> bool:
        return is_element(self.typeof(array.name), self.typeof(index.name))

    def _element_address(self, array: ir.Var, index: ir.Var) -> Any:
        builder = self.builder
        whole = self.loadvar(array.name)
        kinds = self.typeof(index.name)
        values = self.loadvar(index.name)
        if isinstance(kinds, types.BaseTuple):
            values = cgutils.unpack_tuple(builder, values, len(kinds))
        else:
            kinds = [kinds]
            values = [values]
        offset = None
        for axis, (kind, value) in enumerate(zip(kinds, values, strict=True)):
            position = self.context.cast(builder, value, kind, types.int64)
            if self.context.enable_boundscheck or offset is not None:
                length = builder.extract_value(whole, [_SHAPE, axis])
            if self.context.enable_boundscheck:
                position = self._checked_index(position, length, kind.signed)
            if offset is not None:
                position = builder.add(builder.mul(offset, length), position)
            offset = position
        return builder.gep(data_of(builder, whole), [offset])

    def _checked_index(self, index: Any, length: Any, is_signed: bool) -> Any:
        """As in Python, a negative index counts from the end."""
        builder = self.builder
        # Compared as unsigned, a negative index is too large. So the usual case takes one test.
        usual_block = builder.block
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            from_end = builder.add(index, length) if is_signed else index
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", from_end, length)):
                self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
            from_end_block = builder.block
        place = builder.phi(WORD)
        place.add_incoming(index, usual_block)
        place.add_incoming(from_end, from_end_block)
        return place

    def lower_getitem(
        self, result: Any, expression: Any, array: ir.Var, index: ir.Var, signature: Any
    ) -> Any:
        kind = self.typeof(array.name)
        if self._is_element(array, index):
            address = self._element_address(array, index)
            value = arrayobj.load_item(self.context, self.builder, kind, address)
            self._label_element(kind, llvm.LoadInstr)
            return self.context.cast(self.builder, value, kind.dtype, result)
        is_row = isinstance(kind, types.Array) and isinstance(signature.args[1], types.Integer)
        if is_row and not self.context.enable_boundscheck:
            # Unchecked code never counts from the end, and numba does not test an unsigned index.
            signature = signature.replace(args=(signature.args[0], types.uint64))
        return super().lower_getitem(result, expression, array, index, signature)

    def lower_setitem(self, array: ir.Var, index: ir.Var, value: ir.Var, signature: Any) -> None:
        kind = self.typeof(array.name)
        if self._is_element(array, index) and isinstance(kind.dtype, types.Number | types.Boolean):
            given = signature.args[2]
            item = self.context.cast(self.builder, self._value_as(value, given), given, kind.dtype)
            address = self._element_address(array, index)
            arrayobj.store_item(self.context, self.builder, kind, item, address)
            self._label_element(kind, llvm.StoreInstr)
        else:
            super().lower_setitem(array, index, value, signature)

    # Aliasing

    def _label_latest(self, access: type, label: str) -> None:
        steps = reversed(self.builder.block.instructions)
        set_alias_label(next(each for each in steps if isinstance(each, access)), label)

    def _label_field(self, record: Any, name: str, access: type) -> None:
        is_field = type(record) is types.Record and name in record.fields
        if is_field and isinstance(record.typeof(name), _ONE_NUMBER):
            self._label_latest(access, name)

    def _label_element(self, array: Any, access: type) -> None:
        """Only an array that is a whole field gets a label, since any other may be a view."""
        if type(array) is types.NestedArray and isinstance(array.dtype, _ONE_NUMBER):
            self._label_latest(access, str(array.shape))

    # Operators and calls

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[expression]
        is_plain = all(type(each) in (*PLAIN_NUMBERS, types.Boolean) for each in signature.args)
        if not is_plain or operation not in _DIRECT_OPERATORS:
            return super().lower_binop(result, expression, operation)
        operands = map(self._value_as, (expression.lhs, expression.rhs), signature.args)
        value = self.context.get_function(operation, signature)(self.builder, list(operands))
        return self.context.cast(self.builder, value, signature.return_type, result)

    def _lower_call_normal(self, function: Any, call: Any, signature: Any) -> Any:
        values = self.fold_call_args(function, signature, call.args, call.vararg, call.kws)
        called = getattr(function, "typing_key", None)
        if called is len and _has_length(signature.args[0]):
            return self.builder.extract_value(values[0], [_SHAPE, 0])
        if not call.kws and scalar_call_type(self.context.typing_context, function, signature.args):
            return self._scalar_call(function.typing_key, signature, values)
        if called is range and len(values) < 3:
            return self._range(signature.return_type, values)
        is_plain = self._passes_errors_on and not isinstance(signature.return_type, types.Optional)
        if is_plain and type(function) is types.Dispatcher:
            return self._call(function.dispatcher.overloads[signature.args], values)
        if signature.recvr:
            values = [self.loadvar(call.func.name), *values]
        return self.context.get_function(function, signature)(self.builder, values, self.loc)

    def _scalar_call(self, function: Any, signature: Any, values: Any) -> Any:
        builder = self.builder
        kind = signature.return_type
        best, *others = (
            self.context.cast(builder, value, given, kind)
            for value, given in zip(values, signature.args, strict=True)
        )
        for other in others:
            is_better = self.context.get_function(_IS_BETTER[function], types.boolean(kind, kind))
            best = builder.select(is_better(builder, (other, best)), other, best)
        return best

    def _call(self, callee: Any, values: Any) -> Any:
        """The callee writes any exception straight to where our own caller looks for it."""
        builder = self.builder
        described = callee.fndesc
        self.library.add_linking_library(callee.library)
        function = self.module.globals.get(described.mangled_name)
        function = function or self.context.declare_function(self.module, described)
        result = cgutils.alloca_once(builder, function.args[0].type.pointee)
        arguments = self.context.get_arg_packer(described.argtypes).as_arguments(builder, values)
        status = builder.call(function, [result, builder.function.args[1], *arguments])
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
            builder.ret(status)
        return self.context.get_returned_value(builder, described.restype, builder.load(result))

    # Loops

    def _structure(self, kind: Any, *members: Any) -> Any:
        value = self.context.get_value_type(kind)(None)
        for place, member in enumerate(members):
            value = self.builder.insert_value(value, member, place)
        return value

    def _range(self, kind: Any, limits: Any) -> Any:
        """A range with the step 1."""
        number = limits[0].type
        start, stop = [number(0), *limits][-2:]
        self._last_range = self._structure(kind, start, stop, number(1))
        return self._last_range

    def _step_of_range(self, expression: Any) -> Any:
        """The value of one of the expressions that make up a loop over a range, or else None."""
        builder = self.builder
        kind = self.typeof(expression.value.name)
        if isinstance(kind, types.Pair) and type(kind.first_type) is types.Integer:
            place = 0 if expression.op == "pair_first" else 1
            return builder.extract_value(self.loadvar(expression.value.name), place)
        if isinstance(kind, types.RangeIteratorType) and expression.op == "iternext":
            return self._next_in_range(kind, self.loadvar(expression.value.name))
        if isinstance(kind, types.RangeType) and kind.dtype.signed:
            whole = self.loadvar(expression.value.name)
            if whole is self._last_range:
                start, stop, step = cgutils.unpack_tuple(builder, whole, 3)
                upcoming = cgutils.alloca_once_value(builder, start)
                left = cgutils.alloca_once_value(builder, builder.sub(stop, start))
                return self._structure(kind.iterator_type, upcoming, stop, step, left)
        return None

    def _next_in_range(self, kind: Any, iterator: Any) -> Any:
        builder = self.builder
        upcoming, _, step, left = cgutils.unpack_tuple(builder, iterator, 4)
        value = builder.load(upcoming)
        count = builder.load(left)
        builder.store(builder.add(value, step), upcoming)
        builder.store(builder.sub(count, count.type(1)), left)
        is_valid = builder.icmp_signed(">", count, count.type(0))
        return self._structure(types.Pair(kind.yield_type, types.boolean), value, is_valid)

    def post_block(self, block: ir.Block) -> None:
        super().post_block(block)
        label = next(label for label, each in self.blocks.items() if each is block)
        for header in block.terminator.get_targets():
            if header <= label:
                self.builder.block.terminator.set_metadata("llvm.loop", self._loop_hints(header))

    def _loop_hints(self, header: int) -> Any:
        """To unroll a loop of unknown length, LLVM would add branches that cannot be predicted."""
        if header not in self._hints:
            hint = self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])
            hints = llvm.MDValue(self.module, [hint], name=str(len(self.module.metadata)))
            hints.operands = (hints, hint)  # LLVM tells loops apart by this reference to itself
            self._hints[header] = hints
        return self._hints[header]
