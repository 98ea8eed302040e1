"""The names that games and strategies are written with. `meeplesim` makes them public.

The built-in games and strategies import from here alone, so that a copy of one works outside.
"""

from sim.define.game import Game, Metric, Variant
from sim.define.options import (
    Choice,
    Depends,
    Flag,
    Integer,
    IntegerGrid,
    IntegerList,
    Number,
    Options,
)
from sim.define.strategy import strategy
from sim.parts.axes import SEAT, Axis
from sim.parts.bits import contains, highest, lowest, members, nth_member, only, size_of
from sim.parts.chance import (
    derive,
    random_below,
    random_fraction,
    random_member,
    shuffle,
    shuffle_deck,
)
from sim.parts.fields import Count, Group, ListOf, OneOf, Row, SetOf, YesNo
from sim.parts.move_kinds import MoveKind
from sim.parts.moves import View, allow, allow_each, best_move, is_legal, legal_moves, random_move
from sim.parts.picture import Piece, Zone
from sim.parts.records import Array, Record, clear, copy_into, record
from sim.parts.state import State, Table

__all__ = [
    "SEAT",
    "Array",
    "Axis",
    "Choice",
    "Count",
    "Depends",
    "Flag",
    "Game",
    "Group",
    "Integer",
    "IntegerGrid",
    "IntegerList",
    "ListOf",
    "Metric",
    "MoveKind",
    "Number",
    "OneOf",
    "Options",
    "Piece",
    "Record",
    "Row",
    "SetOf",
    "State",
    "Table",
    "Variant",
    "View",
    "YesNo",
    "Zone",
    "allow",
    "allow_each",
    "best_move",
    "clear",
    "contains",
    "copy_into",
    "derive",
    "highest",
    "is_legal",
    "legal_moves",
    "lowest",
    "members",
    "nth_member",
    "only",
    "random_below",
    "random_fraction",
    "random_member",
    "random_move",
    "record",
    "shuffle",
    "shuffle_deck",
    "size_of",
    "strategy",
]
