"""Assembles a kit, its moves and its set-up into an ordinary `Game`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict, Unpack

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.game import Game, Metric, Variant
from meeplesim._src.sim.define.sides import Teams
from meeplesim._src.sim.define.typed import most_seats
from meeplesim._src.sim.kit.auditing import audit
from meeplesim._src.sim.kit.components import Kit
from meeplesim._src.sim.kit.flow import apply_of, start_of
from meeplesim._src.sim.kit.imagining import sample_of
from meeplesim._src.sim.kit.inventory import AGENDA_NAMES, PHASE_NAMES, STEP_NAMES, Inventory
from meeplesim._src.sim.kit.joining import join
from meeplesim._src.sim.kit.legal import legal_moves_of
from meeplesim._src.sim.kit.moves import Move, Phase, are_moves, takes
from meeplesim._src.sim.kit.narration import Narration
from meeplesim._src.sim.kit.numbering import Numbering
from meeplesim._src.sim.kit.picture import Picture
from meeplesim._src.sim.kit.records import Records
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.records import Record

Function = Callable[..., Any]


class GameArguments(TypedDict, total=False):
    """Those of `Game` that do not follow from a kit."""

    title: str
    version: int
    cooperative: bool
    teams: Teams
    roles: Axis | Sequence[str]
    splits: Sequence[str]
    terms: Mapping[str, Sequence[Callable[[Any, int], int]]]
    variants: Mapping[str, Variant]
    assumptions: Sequence[str]
    conflict: Callable[[Any], str | None]
    metrics: Sequence[Metric]
    default_strategy: str
    ladder: Sequence[str]
    strategy_defaults: Mapping[str, Mapping[str, Any]]


def _faults(moves: Any, phases: Any, hooks: dict[str, Any], more: GameArguments) -> Iterator[str]:
    if not are_moves(moves):
        yield "moves must be a list of functions, each with @move(...) above it"
    if not (isinstance(phases, Sequence) and all(isinstance(each, Phase) for each in phases)):
        yield 'phases must be a list such as [Phase("buy", [buy])]'
    if moves and phases:
        yield "give it moves= or phases=, but not both; a phase lists its own moves"
    for name, hook in hooks.items():
        arguments = ["state"] if name in ("start", "after_reveal") else ["state", "seat"]
        if hook and not takes(hook, *arguments):
            yield f"{name} must be a function of ({', '.join(arguments)})"
    allowed = GameArguments.__annotations__.keys() | hooks.keys() | {"moves", "phases"}
    for name in more.keys() - allowed:
        yield str(unknown("argument", name, sorted(allowed)))


def _clashes(inventory: Inventory, numbering: Numbering, hooks: dict[str, Any]) -> Iterator[str]:
    features = [
        ("phases", numbering.phases, PHASE_NAMES),
        ("questions", numbering.has_agenda, AGENDA_NAMES),
        ("moves in steps", numbering.steps, STEP_NAMES),
    ]
    for feature, is_used, names in features:
        for name in sorted(names & inventory.names) if is_used else ():
            yield f"in a game with {feature} the kit has its own {name}; choose another name"
    if hooks["after_reveal"] and not numbering.has_together:
        yield "after_reveal needs a move with together=True"


def _conflict(stocks: dict[str, Cards], own: Callable[[Any], Any] | None, rules: Any) -> Any:
    for holder, total in _totals(stocks, rules).items():
        if total > stocks[holder].most:
            return f"{total} {holder} are over the {stocks[holder].most} that Cards(most=) allows"
    return own(rules) if own else None


def _totals(stocks: dict[str, Cards], rules: Any) -> dict[str, int]:
    return {
        holder: sum(getattr(rules, f"{name}.count") for name in cards.labels)
        for holder, cards in stocks.items()
    }


def _about_a_seat(own: Function, schema: str) -> Function:
    def about_a_seat(state: Record, rules: Record, seat: int) -> Any:
        return own(join(state.table, state, rules, schema), seat)

    return about_a_seat


def _zero(state: Record, rules: Record, seat: int) -> int:
    return 0


def _open_points(state: Record, rules: Record, seat: int) -> Any:
    return state.table.standing[seat]


def _all_points(kit: Kit, seat: int) -> int:
    return kit.points_of(seat)


def _last_ones_standing(standing: Function, tie_break: Function) -> Function:
    def won(state: Record, rules: Record, seat: int) -> bool:
        own = standing(state, rules, seat), tie_break(state, rules, seat)
        for other in range(rules.players):
            theirs = standing(state, rules, other), tie_break(state, rules, other)
            if theirs > own and not state.table.eliminated[other]:
                return False
        return not state.table.eliminated[seat]

    return won


def _outcome(
    inventory: Inventory, numbering: Numbering, schema: str, hooks: dict[str, Any], has_sides: bool
) -> dict[str, Function]:
    """The game's `standing` and `tie_break`, and its `won` if it needs one."""
    functions = {"standing": _open_points if inventory.points else _zero, "tie_break": _zero}
    if inventory.points and inventory.has_secrets:
        functions["standing"] = _about_a_seat(_all_points, schema)
    for name in ("standing", "tie_break", "won"):
        if hooks[name]:
            functions[name] = _about_a_seat(hooks[name], schema)
    mentioned = {name for each in numbering.functions for name in each.__code__.co_names}
    if not (hooks["won"] or has_sides) and mentioned & {"eliminate", "eliminated"}:
        functions["won"] = _last_ones_standing(functions["standing"], functions["tie_break"])
    if not (inventory.points or hooks["standing"] or "won" in functions):
        raise InputError("say how it is won: declare Points(), or give standing= or won=")
    return functions


def _parts_of_game(
    inventory: Inventory, numbering: Numbering, hooks: dict[str, Any], more: GameArguments
) -> dict[str, Any]:
    """The arguments of `Game` that follow from the kit."""
    roles = more.get("roles") or ()
    has_roles = bool(roles)
    records = Records(inventory, numbering)
    state = records.schema(is_live=True, has_roles=has_roles)
    view = records.schema(is_live=False, has_roles=has_roles)
    functions = {
        "start": start_of(inventory, numbering, state.digest, hooks["start"]),
        "legal_moves": legal_moves_of(inventory, numbering, view.digest),
        "apply": apply_of(inventory, numbering, state.digest, hooks["after_reveal"]),
    }
    sample = sample_of(inventory, numbering, state.digest, functions, has_roles=has_roles)
    has_sides = bool(more.get("cooperative")) or more.get("teams") is not None
    picture = Picture(inventory, numbering, roles.labels if isinstance(roles, Axis) else roles)
    narration = Narration(numbering, picture, functions, (state, view), list(inventory.sources()))
    are_open = [each.seen_by == "everyone" for each in inventory.points.values()]
    has_open_score = are_open and all(are_open) and not hooks["standing"]
    return {
        **functions,
        **_outcome(inventory, numbering, state.digest, hooks, has_sides),
        "sample": sample,
        "knowledge_names": ("known", "known_tops", "kit", "sample"),
        "state": records.typed_state(),
        "options": inventory.all_options(),
        "kinds": narration.kinds,
        "describe_move": narration.describe_move,
        "narrate": narration.narrate,
        "itemise_round": narration.itemise_round if has_open_score else None,
        "draw": picture.draw,
        "audit": partial(audit, inventory) if inventory.piles else None,
        "consequences": partial(_totals, inventory.stocks),
        "conflict": partial(_conflict, inventory.stocks, more.get("conflict")),
    }


def assemble(
    kit: type[Kit],
    *,
    name: str,
    players: int | Sequence[int],
    moves: Sequence[Move[...]] = (),
    phases: Sequence[Phase] = (),
    start: Callable[[Any], None] | None = None,
    after_reveal: Callable[[Any], None] | None = None,
    standing: Callable[[Any, int], int] | None = None,
    tie_break: Callable[[Any, int], int] | None = None,
    won: Callable[[Any, int], bool] | None = None,
    **more: Unpack[GameArguments],
) -> Game:
    """Make a game of a `Kit` and its moves.

    Args:
        kit: Your subclass of `Kit`.
        name: The name by which commands find the game.
        players: The number of players, or all the numbers that can play.
        moves: What a seat can do on its turn. The moves given to `state.ask` need not be listed.
        phases: In place of `moves`: the phases of a turn, each with its own moves.
        start: `start(state)` sets the game up, once the cards lie in their first pile.
        after_reveal: `after_reveal(state)` runs when the moves chosen together have been made.
        standing: `standing(state, seat)` is the score if the game ended now. By default that is
            the sum of the `Points`.
        tie_break: Among equal scores, the highest `tie_break(state, seat)` wins.
        won: `won(state, seat)` says who has won, where the scores do not.
        more: Further arguments of `Game`.

    Returns:
        A game, for any argument that takes one.

    Example:
        GAME = ms.assemble(Village, name="village", players=range(2, 5), moves=[work, build])
    """
    hooks: dict[str, Any] = {"start": start, "after_reveal": after_reveal, "standing": standing}
    hooks |= {"tie_break": tie_break, "won": won}
    counts = [players] if isinstance(players, int) else players
    try:
        for fault in _faults(moves, phases, hooks, more):
            raise InputError(fault)
        inventory = Inventory(kit)
        numbering = Numbering(moves, phases, start, after_reveal, most_seats(counts))
        for fault in _clashes(inventory, numbering, hooks):
            raise InputError(fault)
        parts = _parts_of_game(inventory, numbering, hooks, more)
    except InputError as fault:
        raise InputError(f"game {name}: {fault}") from None
    usual: dict[str, Any] = {
        "title": str(name).replace("-", " ").replace("_", " ").title(),
        "metrics": [Metric(n, each.help, total=n) for n, each in inventory.tallies.items()],
    }
    given: dict[str, Any] = {**usual, **more, **parts}
    return Game(name=name, players=counts, **given)
