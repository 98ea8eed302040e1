"""Teaches numba the records whose counts of cards are read as piles."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import RecordModel
from numba.extending import lower_getattr_generic, register_model
from numba.np.arrayobj import record_getattr

from meeplesim._src.sim.compiler.intrinsics import BYTES, WORD
from meeplesim._src.sim.kit.compiled_handles import HANDLE_TYPES, seen_members
from meeplesim._src.sim.kit.seen import BY_DIMENSIONS, has_order
from meeplesim._src.sim.parts.records import notes_on


class RecordWithPiles(types.Record):
    def __init__(self, fields: Any, size: int, aligned: bool, layout: np.dtype[Any]) -> None:
        super().__init__(fields, size, aligned)
        places: Any = layout.fields
        self.piles: dict[str, tuple[tuple[int, tuple[int, ...]], ...]] = {}
        """For each pile, the offset and the shape of its counts, and of its order."""
        for name in (n for n in places if "read_by" in notes_on(layout[n])):
            counts = places[name][1], layout[name].shape
            order = 0, (*layout[name].shape[:-1], 0)
            if has_order(layout, name):
                kind, offset = places["orders"][0].fields[name][:2]
                order = places["orders"][1] + offset, kind.shape
            self.piles[name] = counts, order

    def typeof(self, name: str) -> Any:
        if name not in self.piles:
            return super().typeof(name)
        return HANDLE_TYPES[BY_DIMENSIONS[len(self.piles[name][0][1])].__name__]


register_model(RecordWithPiles)(RecordModel)
record_type = RecordWithPiles


@lower_getattr_generic(RecordWithPiles)
def _read(context: Any, builder: Any, record: RecordWithPiles, value: Any, name: str) -> Any:
    if name not in record.piles:
        return record_getattr(context, builder, record, value, name)
    arrays = []
    members = seen_members(record.typeof(name).declared).values()
    for kind, (offset, shape) in zip(members, record.piles[name], strict=True):
        array = context.make_array(kind)(context, builder)
        data = builder.gep(builder.bitcast(value, BYTES), [WORD(offset)])
        itemsize = kind.dtype.bitwidth // 8
        strides = [itemsize * int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
        context.populate_array(
            array,
            data=builder.bitcast(data, array.data.type),
            shape=list(map(WORD, shape)),
            strides=list(map(WORD, strides)),
            itemsize=itemsize,
            meminfo=None,
        )
        arrays.append(array._getvalue())
    return cgutils.make_anonymous_struct(builder, arrays)
