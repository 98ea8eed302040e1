"""Turns a game's typed declarations into the bare records that compiled code works on."""

from typing import Any, get_args, get_origin

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.parts.fields import Count, Field, fields_of, lay_out
from meeplesim._src.sim.parts.records import Layout, field_names
from meeplesim._src.sim.parts.state import State, Table

_PARTS = ("table", "private", "hidden", "points", "tally")


def most_seats(players: Any) -> int:
    """Whatever `players` is; a fault in it is named later."""
    counts = players if isinstance(players, range | list | tuple) else ()
    return max((count for count in counts if isinstance(count, int)), default=1)


def is_blank(given: Any) -> bool:
    """Whether an argument of `Game` was left out."""
    if isinstance(given, np.dtype):
        return given.names is not None and not field_names(given)
    return isinstance(given, int | tuple | dict) and not given


def declared_fields(state: Any) -> dict[str, dict[str, Field[Any]]]:
    """The fields of each part of a `State[...]`, without those that every table has."""
    if get_origin(state) is not State:
        raise InputError(f"state must be State[Table, Private, ...], not {state!r}")
    classes = dict(zip(_PARTS, get_args(state), strict=False))
    if not (isinstance(classes["table"], type) and issubclass(classes["table"], Table)):
        raise InputError("the first class in State[...] must be a subclass of meeplesim's Table")
    fields = {
        part: {} if classes.get(part, Any) is Any else fields_of(classes[part]) for part in _PARTS
    }
    common = fields_of(Table)
    fields["table"] = {n: f for n, f in fields["table"].items() if f is not common.get(n)}
    return fields


def bare_state(state: Any, seats: int) -> dict[str, Any]:
    """`Game`'s arguments `table`, `private`, `hidden`, `sources` and `tallies`."""
    fields = declared_fields(state)
    for part, most_axes in (("points", 0), ("tally", 1)):
        for name, field in fields[part].items():
            if not isinstance(field, Count) or len(field.axes) > most_axes:
                along = ", or a Count() per one axis" * most_axes
                raise InputError(f"{part}.{name} must be a Count(){along}")
    return {part: lay_out(fields[part], seats) for part in _PARTS[:3]} | {
        "sources": tuple(fields["points"]),
        "tallies": {name: (*each.shape(seats), 1)[0] for name, each in fields["tally"].items()},
    }


def fits(field: Field[Any], layout: Layout, name: str, seats: int) -> bool:
    """Whether the record has the field just as it is declared."""
    return name in field_names(layout) and layout[name] == lay_out({name: field}, seats)[name]
