"""The picture of a game that does not draw itself: its records, field by field."""

from collections.abc import Iterator, Sequence
from typing import Any

from meeplesim._src.sim.define.faults import TABLE_FIELDS
from meeplesim._src.sim.parts.picture import Piece, Zone
from meeplesim._src.sim.parts.plain import PlainArray, PlainRecord
from meeplesim._src.sim.parts.records import Record

_SHORT_ARRAY = 16


def _number(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _zones(label: str, value: Any, seat: int | None) -> Iterator[Zone]:
    if isinstance(value, PlainRecord):
        for name in dir(value):
            yield from _zones(f"{label}.{name}".lstrip("."), getattr(value, name), seat)
    elif not isinstance(value, PlainArray):
        yield Zone(label, seat=seat, note=_number(value))
    elif value.ndim > 1 or value.dtype.names:
        for index, part in enumerate(value):
            yield from _zones(f"{label}[{index}]", part, seat)
    else:
        numbers = list(value)
        while len(value) > _SHORT_ARRAY and numbers and not numbers[-1]:
            numbers.pop()
        note = f"and {len(value) - len(numbers)} × 0" if len(numbers) < len(value) else ""
        yield Zone(label, [Piece(_number(n), shape="tile") for n in numbers], seat=seat, note=note)


def draw_records(table: Record, private: Sequence[Record | None]) -> list[Zone]:
    zones = [zone for zone in _zones("", table, None) if zone.label not in TABLE_FIELDS]
    for seat, me in enumerate(private):
        if me is not None:
            zones += _zones("", me, seat)
    return zones
