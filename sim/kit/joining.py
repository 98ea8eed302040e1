"""Joins the table, the rules and `me` into the one object that a kit's functions get.

`me` is a seat's private record in a view, and else the whole state. What the object offers is
spelled out in a text, which is a constant to the compiler and part of the game's identity.
"""

import json
from functools import cache, partial
from typing import Any, TypedDict

import numpy as np

from meeplesim._src.sim.basics.errors import unknown
from meeplesim._src.sim.kit.components import Kit
from meeplesim._src.sim.kit.handles import HANDLES, LABELS
from meeplesim._src.sim.kit.memory import kit_primitive
from meeplesim._src.sim.parts.records import Record, bytes_of

Sum = dict[str, int]
"""Multiples of `one`, `seat`, `players`, the addresses `table`, `me` and `rules`, and that of
each constant, which is named by its place."""


class Spelling(TypedDict):
    is_live: bool
    """Whether it is the state, and not a seat's view."""
    fields: dict[str, tuple[str, bool]]
    """For each: its record, and whether its first axis is cut down to the seats in play."""
    handles: dict[str, tuple[str, list[Sum]]]
    """For each: its class and its fields."""
    constants: list[list[int]]
    labels: list[list[str]]
    """For each constant that is a plan: its cards' names."""


def why_not(spelling: Spelling, name: str, *, to_write: bool) -> str:
    """Why a name cannot be read or written."""
    known = [each for each in (*spelling["fields"], *spelling["handles"]) if each[0] != "_"]
    if name not in known:
        methods = [each for each in vars(Kit) if each[0] != "_"]
        return str(unknown("field", name, known + methods))
    if not (to_write and spelling["is_live"]):
        return f"a view is only for looking: it cannot set {name}"
    if name in spelling["handles"]:
        return f"{name} cannot be assigned to; piles change by draw, move and shuffle"
    return f"{name} is one of the rules, which do not change during a game"


def may_write(spelling: Spelling, name: str) -> bool:
    return spelling["is_live"] and spelling["fields"].get(name, ("",))[0] == "table"


@cache
def read_spelling(text: str) -> tuple[Spelling, dict[str, int], object]:
    """With the addresses of its constants, and what keeps those alive."""
    spelling: Spelling = json.loads(text)
    constants = [np.array(each, np.int32) for each in spelling["constants"]]
    for constant, labels in zip(constants, spelling["labels"], strict=True):
        LABELS[constant.ctypes.data] = tuple(labels)
    return spelling, {str(n): each.ctypes.data for n, each in enumerate(constants)}, constants


_CLASSES = {each.__name__: each for each in HANDLES}


class Joined(Kit):
    """As plain Python has it."""

    def __init__(self, text: str, **records: Record) -> None:
        spelling, addresses, _ = read_spelling(text)
        vars(self).update(_spelling=spelling, _records=records, _terms=dict(addresses, one=1))

    def _term(self, name: str) -> int:
        if name in ("seat", "players"):
            return int(getattr(self, name))
        if name not in self._terms:
            self._terms[name] = bytes_of(self._records[name]).ctypes.data
        return int(self._terms[name])

    def __getattr__(self, name: str) -> Any:
        spelling = vars(self)["_spelling"]
        if name in spelling["fields"]:
            part, is_by_seat = spelling["fields"][name]
            value = getattr(self._records[part], name)
            if is_by_seat:
                value = value[: self.players]
            return value
        if name not in spelling["handles"]:
            raise AttributeError(why_not(spelling, name, to_write=False))
        kind, sums = spelling["handles"][name]
        return _CLASSES[kind](*(sum(self._term(t) * n for t, n in each.items()) for each in sums))

    def __setattr__(self, name: str, value: Any) -> None:
        if not may_write(self._spelling, name):
            raise AttributeError(why_not(self._spelling, name, to_write=True))
        setattr(self._records["table"], name, value)

    def __dir__(self) -> list[str]:
        names = (*self._spelling["fields"], *self._spelling["handles"])
        return [name for name in names if name[0] != "_"]

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {getattr(self, name)!r}" for name in dir(self))


@partial(kit_primitive, compiled_in="meeplesim._src.sim.kit.compiled_state")
def join(table: Record, me: Record, rules: Record, text: str) -> Any:
    return Joined(text, table=table, me=me, rules=rules)
