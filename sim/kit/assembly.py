"""Assembles a kit, its moves and its set-up into an ordinary `Game`."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict, Unpack

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.faults import MOST_MOVES
from meeplesim._src.sim.define.game import Game, Metric, Variant
from meeplesim._src.sim.define.sides import Teams
from meeplesim._src.sim.define.typed import most_seats
from meeplesim._src.sim.kit.auditing import audit
from meeplesim._src.sim.kit.components import Kit
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.moves import Move
from meeplesim._src.sim.kit.plans import Planner
from meeplesim._src.sim.kit.script import Script
from meeplesim._src.sim.kit.telling import Teller
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.bits import WORD_BITS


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


def _faults(moves: Any, hooks: dict[str, Any], more: GameArguments) -> Iterator[str]:
    if not (isinstance(moves, Sequence) and moves and all(isinstance(m, Move) for m in moves)):
        yield "moves must be a list of functions, each with @move(...) above it"
    names = [move.name for move in moves]
    for name in (name for name in names if names.count(name) > 1):
        yield f"two moves are both called {name}"
    for name, hook in hooks.items():
        arguments = ["state"] if name in ("start", "after_reveal") else ["state", "seat"]
        is_function = inspect.isfunction(hook)
        if hook and not (is_function and hook.__code__.co_argcount == len(arguments)):
            yield f"{name} must be a function of ({', '.join(arguments)})"
    if hooks["after_reveal"] and not any(move.together for move in moves):
        yield "after_reveal needs a move with together=True"
    allowed = GameArguments.__annotations__.keys() | hooks.keys()
    for name in more.keys() - allowed:
        yield str(unknown("argument", name, sorted(allowed)))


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


def _eliminates(*functions: Any) -> bool:
    reached = (each for function in functions for each in identify(function, {}).functions)
    return any({"eliminate", "eliminated"} & set(each.__code__.co_names) for each in reached)


def assemble(
    kit: type[Kit],
    *,
    name: str,
    players: int | Sequence[int],
    moves: Sequence[Move[...]],
    start: Callable[[Any], None] | None = None,
    after_reveal: Callable[[Any], None] | None = None,
    standing: Callable[[Any, int], int] | None = None,
    tie_break: Callable[[Any, int], int] | None = None,
    won: Callable[[Any, int], bool] | None = None,
    **more: Unpack[GameArguments],
) -> Game:
    """Make a game of a `Kit` and its moves.

    `start(state)` sets it up, once the cards lie in their first pile. `after_reveal(state)` runs
    when the moves that were chosen together have been made. `standing(state, seat)` is the score if
    the game ended now: by default the sum of the `Points`. `tie_break(state, seat)` and
    `won(state, seat)` are as in `Game`, and so are the other arguments.
    """
    hooks: dict[str, Any] = {"start": start, "after_reveal": after_reveal, "standing": standing}
    hooks |= {"tie_break": tie_break, "won": won}
    counts = [players] if isinstance(players, int) else players
    caller = sys._getframe(1)
    file = f"<assembled in {caller.f_code.co_filename}, line {caller.f_lineno}>"
    return _assembled(kit, name, counts, moves, hooks, more, file)


def _assembled(
    kit: type[Kit],
    name: str,
    counts: Sequence[int],
    moves: Sequence[Move[...]],
    hooks: dict[str, Any],
    more: GameArguments,
    file: str,
    amend: Callable[[Game], Game] | None = None,
) -> Game:
    """`amend` may change the game's records, before the places in them are worked out."""
    start, after_reveal = hooks["start"], hooks["after_reveal"]
    standing, tie_break, won = hooks["standing"], hooks["tie_break"], hooks["won"]
    try:
        for fault in _faults(moves, hooks, more):
            raise InputError(fault)
        inventory = Inventory(kit)
        script, teller = (
            Script(inventory, moves, most_seats(counts), file),
            Teller(inventory, moves),
        )
        if script.firsts[-1] > MOST_MOVES:
            raise InputError(
                f"its moves have {script.firsts[-1]:,} combinations of arguments, and the limit "
                f"is {MOST_MOVES:,}; split a move into two steps"
            )
        functions = {
            "start": script.start(start),
            "legal_moves": script.legal_moves(),
            "apply": script.apply(after_reveal),
            "sample": script.sample(),
            "standing": script.about_a_seat("standing", standing),
            "tie_break": script.about_a_seat("tie_break", tie_break),
        }
        own = [each for each in (start, after_reveal, *(move.rule for move in moves)) if each]
        has_sides = more.get("cooperative") or more.get("teams") is not None
        if won or (not has_sides and _eliminates(*own)):
            functions["won"] = script.about_a_seat("won", won)
        elif not (inventory.points or standing):
            raise InputError("say how it is won: declare Points(), or give standing= or won=")
        words = -(-script.firsts[-1] // WORD_BITS) * script.has_together
        state, options = inventory.typed_state(words, most_seats(counts)), inventory.all_options()
    except InputError as fault:
        raise InputError(f"game {name}: {fault}") from None
    usual = {
        "title": str(name).replace("-", " ").replace("_", " ").title(),
        "describe_move": teller.move,
        "describe_secretly": teller.secretly,
        "describe_effects": teller.effects,
        "draw": teller.picture,
        "audit": partial(audit, inventory) if inventory.piles else None,
        "consequences": partial(_totals, inventory.stocks),
        "metrics": [Metric(n, each.help, total=n) for n, each in inventory.tallies.items()],
    }
    functions["conflict"] = partial(_conflict, inventory.stocks, more.get("conflict"))
    given: dict[str, Any] = {**usual, **more, **functions}
    given["rebuild"] = partial(_assembled, kit, name, counts, moves, hooks, more, file)
    game = Game(
        name=name, players=counts, state=state, options=options, kinds=[*script.kinds()], **given
    )
    if amend is not None:
        game = amend(game)
    planner = Planner(inventory, game)
    script.scope.update(STATE=planner.spelled(is_live=True), VIEW=planner.spelled(is_live=False))
    teller.named, teller.roles = game.named_moves, game.role_names
    return game
