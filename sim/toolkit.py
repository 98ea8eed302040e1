"""The names that games and strategies are written with. `meeplesim` makes them public.

The built-in games and strategies import from here alone, so that a copy of one works outside.
"""

from meeplesim._src.sim.define.attachments import NumberArray
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.game import Game, Metric, Variant
from meeplesim._src.sim.define.maps import graph, hexes, squares, track
from meeplesim._src.sim.define.options import (
    Choice,
    Depends,
    Flag,
    Integer,
    IntegerGrid,
    IntegerList,
    Number,
    Options,
)
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.kit.assembly import assemble
from meeplesim._src.sim.kit.components import Die, Kit, Pile, Points, Secret, Seen, Tally
from meeplesim._src.sim.kit.handles import Card
from meeplesim._src.sim.kit.moves import Phase, move
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.bits import (
    all_below,
    contains,
    highest,
    lowest,
    members,
    nth_member,
    only,
    only_if,
    size_of,
    without,
)
from meeplesim._src.sim.parts.boards import Board, majority
from meeplesim._src.sim.parts.chance import (
    derive,
    random_below,
    random_fraction,
    random_member,
    shuffle,
    shuffle_deck,
)
from meeplesim._src.sim.parts.fields import Count, Group, ListOf, OneOf, Real, Row, SetOf, YesNo
from meeplesim._src.sim.parts.move_kinds import MoveKind
from meeplesim._src.sim.parts.moves import (
    Legal,
    View,
    allow,
    allow_each,
    best_move,
    is_legal,
    legal_moves,
    random_move,
    with_least,
    with_most,
)
from meeplesim._src.sim.parts.picture import Piece, Zone
from meeplesim._src.sim.parts.records import Array, Record, clear, copy_into, record
from meeplesim._src.sim.parts.references import array_in
from meeplesim._src.sim.parts.state import Snapshot, State, Table

__all__ = [
    "SEAT",
    "Array",
    "Axis",
    "Board",
    "Card",
    "Cards",
    "Choice",
    "Count",
    "Depends",
    "Die",
    "Flag",
    "Game",
    "Group",
    "Integer",
    "IntegerGrid",
    "IntegerList",
    "Kit",
    "Legal",
    "ListOf",
    "Metric",
    "MoveKind",
    "Number",
    "NumberArray",
    "OneOf",
    "Options",
    "Phase",
    "Piece",
    "Pile",
    "Points",
    "Real",
    "Record",
    "Row",
    "Secret",
    "Seen",
    "SetOf",
    "Snapshot",
    "State",
    "Table",
    "Tally",
    "Variant",
    "View",
    "YesNo",
    "Zone",
    "all_below",
    "allow",
    "allow_each",
    "array_in",
    "assemble",
    "best_move",
    "clear",
    "contains",
    "copy_into",
    "derive",
    "graph",
    "hexes",
    "highest",
    "is_legal",
    "legal_moves",
    "lowest",
    "majority",
    "members",
    "move",
    "nth_member",
    "only",
    "only_if",
    "random_below",
    "random_fraction",
    "random_member",
    "random_move",
    "record",
    "shuffle",
    "shuffle_deck",
    "size_of",
    "squares",
    "strategy",
    "track",
    "with_least",
    "with_most",
    "without",
]
