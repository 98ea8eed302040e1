"""The declaration of a game: its records, its functions, its options and what to measure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import match_name
from meeplesim._src.sim.compiler.reach import Bindings, is_built_in
from meeplesim._src.sim.define.checkpoints import checkpoint_bindings
from meeplesim._src.sim.define.faults import COMPILED_FUNCTIONS, TABLE_FIELDS, faults_of
from meeplesim._src.sim.define.limits import limit_bindings
from meeplesim._src.sim.define.options import Option, layout_of
from meeplesim._src.sim.define.roles import role_bindings
from meeplesim._src.sim.define.sides import Teams, side_bindings
from meeplesim._src.sim.define.typed import bare_state, declared_fields, fits, is_blank, most_seats
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Field, OneOf, attributes_of, fields_of, lay_out
from meeplesim._src.sim.parts.move_kinds import MoveKind, NamedMove, name_moves
from meeplesim._src.sim.parts.moves import legal_layout
from meeplesim._src.sim.parts.picture import Zone
from meeplesim._src.sim.parts.records import Layout, Record, extended, record
from meeplesim._src.sim.parts.state import Leaf, Table, leaves

Item = tuple[str, int | None]
"""A line of a round's scoring and its points, or None for a line that only explains."""
Narration = tuple[str | None, list[str]]
"""A move's words if a part of it is secret, or else None; and what it set off."""


@dataclass(frozen=True)
class Variant:
    """A named set of options."""

    help: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Metric:
    """A game's own measure: the sum of one tally over the sum of another.

    `per` may also be "seat" (each seat of each game) or "round" (each seat's each round). If
    `total` is a list of tallies, `by` names its entries, and there is one value for each.
    """

    name: str
    definition: str
    _: KW_ONLY
    total: str
    per: str = "seat"
    unit: Literal["rate", "points", "count"] = "count"
    by: tuple[str, ...] = ()
    by_title: str = ""


def _no_tie_break(state: Record, rules: Record, seat: int) -> int:
    return 0


def _nothing_hidden(state: Record, rules: Record, seat: int) -> None:
    return


def _move_number(table: Record, rules: Record, move: int) -> str:
    return f"move {move}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """A game. `sim.define.protocol` says what each of its compiled functions must do."""

    name: str
    title: str
    version: int = 1
    """Goes up whenever the same seed and moves would give another game."""
    players: Sequence[int]
    cooperative: bool = False
    """All the players win or lose together. `won` says which."""
    teams: Teams = None
    """How many teams take the seats in turn, or their names; or a function from the rules to each
    seat's team, or to None for no teams. The rules gain `team[seat]`, a number."""
    roles: Axis | Sequence[str] = ()
    """Factions or characters, at least one for each seat. The table gains `role[seat]`, a number,
    which is filled in before `start`."""
    kinds: Sequence[MoveKind] = ()
    """The kinds of move, by name. They give `moves`."""
    moves: int = 0
    """Moves are the numbers below this one."""
    splits: Sequence[str] = ()
    """What `moves` weighs beside each whole kind, such as "claim by round". By default, each kind
    by its arguments, their parts and the round."""
    terms: Mapping[str, Sequence[Callable[[Any, int], int]]] = field(default_factory=dict)
    """Functions of a view and a move that rules and tips can name, such as a row's points. Each
    key is the kinds of move that its functions can be asked about: "claim", "play|claim" or "any".
    The first line of a function's docstring says what it counts, as in "The points in the row." """

    state: Any = None
    """A `State[...]` of classes. It gives `table`, `private`, `hidden`, `sources` and `tallies`."""
    rules: type | None = None
    """A class of `Options`. It gives `options`."""

    options: Mapping[str, Option] = field(default_factory=dict)
    """An option named `rounds` is the most rounds that a game can last. Without it, that is 1, and
    leads are measured by the share of the game played."""
    variants: Mapping[str, Variant] = field(default_factory=dict)
    assumptions: Sequence[str] = ()
    """Assumed rules that have no option."""
    conflict: Callable[[Any], str | None] = lambda rules: None
    """Says why a set of options cannot work together, if so."""
    consequences: Callable[[Any], Mapping[str, Any]] = lambda rules: {}
    """Facts that follow from the options, such as the deck's size, for comparisons to name."""

    table: Layout = field(default_factory=record)
    """Public. Gains `seat` (to move), `round` (those finished), `turns`, `over` and `cut_short`."""
    private: Layout = field(default_factory=record)
    hidden: Layout = field(default_factory=record)
    sources: Sequence[str] = ()
    """The fields of `state.points[seat]`, which add up to the final score."""
    tallies: Mapping[str, int] = field(default_factory=dict)
    """The fields of `state.tally[seat]`, each with its length: 1 for a single counter."""
    metrics: Sequence[Metric] = ()

    start: Callable[[Record, Record], None]
    legal_moves: Callable[[Record, Record, Record, Record], None]
    apply: Callable[[Record, Record, int], None]
    standing: Callable[[Record, Record, int], int]
    tie_break: Callable[[Record, Record, int], int] = _no_tie_break
    won: Callable[[Record, Record, int], bool] | None = None
    sample: Callable[[Record, Record, int], None] = _nothing_hidden

    describe_move: Callable[[Record, Record, int], str] = _move_number
    """A move in words, from the table before it, the rules and the move."""
    describe_secretly: Callable[[Record, Record, int], str | None] | None = None
    """The same as the other seats see it, where that differs. Without this, a move is kept from
    a seat if another move would have left that seat's view the same."""
    draw: Callable[[Record, Sequence[Record | None], Record], list[Zone]] | None = None
    """The position, from the table, each seat's private record (None if unseen) and the rules."""
    describe_effects: Callable[[Record, Record, Record, int], list[str]] = lambda *_: []
    """What a move set off, from the positions before and after it, the rules and the move. A
    position has `table` and `private[seat]`, which is None if unseen."""
    narrate: Callable[[Record, Record, int, int | None], Narration] | None = None
    """The kit's own, in place of the last two: a move as a viewer is told it, from the
    state before it, the rules, the move and the viewer. A viewer of None sees everything."""
    freeze_round: Callable[[Record, Record, int], None] | None = None
    """Like `apply`, for a round's last move, but leaves the table as it is before being cleared.
    It runs as plain Python, on copies of the state and the rules."""
    itemise_round: Callable[[Record, Record, Record, Record, int], list[Item]] | None = None
    """A seat's points in a round, which every seat may see. It gets the states when the round
    began, when it ended (see `freeze_round`) and after its scoring, the rules and the seat."""

    audit: Callable[[Record, Record], str | None] | None = None
    """For `check`, as plain Python: says what is wrong with a state, such as a lost card."""

    knowledge_names: Sequence[str] = ()
    """The kit's own: the names through which code can read what a seat knows of concealed cards.
    In a run whose code mentions none, `rules._is_knowledge_unread` tells it not to keep that up."""

    default_strategy: str = "random"
    ladder: Sequence[str] = ("random",)
    """Strategies from the weakest to the strongest."""
    strategy_defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Parameters, by strategy, that suit this game better than the strategy's own defaults."""

    base: "Game | None" = None
    """The game that `house_rules` made this one from. That game's strategies play this one too."""

    def __post_init__(self) -> None:
        try:
            for name, value in self._implied().items():
                if is_blank(getattr(self, name)):
                    object.__setattr__(self, name, value)
        except InputError as fault:
            raise InputError(f"game {self.name}: {fault}") from None
        for problem in faults_of(self):
            raise InputError(f"game {self.name}: {problem}")

    def _implied(self) -> dict[str, Any]:
        """The bare records and numbers that the typed declarations stand for."""
        seats = most_seats(self.players)
        implied = bare_state(self.state, seats) if self.state is not None else {}
        if self.rules is not None:
            implied["options"] = attributes_of(self.rules, Option)
        return implied | {"moves": max(name_moves(self.kinds, seats), default=-1) + 1}

    @cached_property
    def named_moves(self) -> dict[int, NamedMove]:
        """By number. In a game that names no kinds, each move is a kind of its own."""
        kinds = self.kinds or [MoveKind(f"move {number}", number) for number in range(self.moves)]
        return name_moves(kinds, max(self.players))

    def move_number(self, kind: str) -> Any:
        """For strategies: the number of a move without arguments, or else a function of those."""
        kinds = {each.name: each for each in self.kinds}
        return kinds[match_name(kind, kinds, "move", f"of {self.name}")].number

    def leaves(self, part: str) -> list[Leaf]:
        """The fields of numbers in one `table`, `private` or `hidden` record."""
        layout, seats = self.state_layout[part].base, max(self.players)
        declared = declared_fields(self.state)[part] if self.state is not None else {}
        fields = (fields_of(Table) | self._role_field if part == "table" else {}) | declared
        # A copy of a game may have been given other records than its classes declare.
        fitting = {n: f for n, f in fields.items() if fits(f, layout, n, seats)}
        return list(leaves(layout, fitting, seats))

    @cached_property
    def all_leaves(self) -> dict[str, list[Leaf]]:
        return {part: self.leaves(part) for part in ("table", "private", "hidden")}

    @property
    def built_in(self) -> bool:
        # The kit's functions are ours too, but they enclose a user's.
        is_ours = (is_built_in(each) and not each.__closure__ for each in self.functions.values())
        return self.base is None and all(is_ours)

    @property
    def original(self) -> "Game":
        """The game without its house rules."""
        return self.base or self

    @cached_property
    def role_names(self) -> tuple[str, ...]:
        return self.roles.labels if isinstance(self.roles, Axis) else tuple(self.roles)

    @cached_property
    def _role_field(self) -> dict[str, Field[Any]]:
        axis = self.roles if isinstance(self.roles, Axis) else Axis("role", self.roles)
        return {"role": OneOf(axis, is_trusted=True).per(SEAT)} if axis.labels else {}

    @cached_property
    def functions(self) -> Bindings:
        """The compiled functions that it was given."""
        given = {name: getattr(self, name) for name in COMPILED_FUNCTIONS}
        if self.won is None:
            del given["won"]
        return {name: getattr(each, "py_func", each) for name, each in given.items()}

    @cached_property
    def bindings(self) -> Bindings:
        sides = side_bindings(
            cooperative=self.cooperative,
            has_teams=self.teams is not None,
            says_who_won=self.won is not None,
        )
        checkpoints = checkpoint_bindings(has_rounds="rounds" in self.options)
        own = dict(self.functions)
        if not self.built_in:
            own |= limit_bindings(own, self.state_layout, self.all_leaves, self.players)
        return {**own, **sides, **role_bindings(len(self.role_names)), **checkpoints}

    @cached_property
    def rules_layout(self) -> Layout:
        teams = {} if self.teams is None else {"team": (np.int64, max(self.players))}
        unread = {"_is_knowledge_unread": np.int64} if self.knowledge_names else {}
        return layout_of(self.options, players=np.int64, **teams, **unread)

    @cached_property
    def legal_layout(self) -> Layout:
        return legal_layout(self.moves)

    @cached_property
    def state_layout(self) -> Layout:
        seats = max(self.players)
        # numpy cannot hand over a record that has a colon in a field's name.
        sources = [source.replace(":", "\N{FULLWIDTH COLON}") for source in self.sources]
        tallies = {name: (np.int32, n) if n > 1 else np.int32 for name, n in self.tallies.items()}
        roles = {name: lay_out(self._role_field, seats)[name] for name in self._role_field}
        return record(
            table=extended(self.table, **TABLE_FIELDS, **roles),
            private=(self.private, seats),
            hidden=self.hidden,
            points=(record(**dict.fromkeys(sources, np.int32)), seats),
            tally=(record(**tallies), seats),
            key=np.int64,
        )
