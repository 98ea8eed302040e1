"""House rules: a game with one more scoring rule, or another way to choose who starts a round."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game, Item
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.parts.records import Record, extended, field_names

SOURCE = "house_rules"
_ARGUMENTS = {
    "bonus": ("table", "rules", "seat", "standings"),
    "starter": ("table", "rules", "standings"),
}
_FRACTION = "the house rule's bonus is a fraction, but scores are whole numbers"
_NO_SUCH_SEAT = "the house rule's starter is not a seat; seats count from 0"

Step = Callable[..., Any]


def _no_bonus(table: Record, rules: Record, seat: int, standings: Any) -> int:
    return 0


def _nothing(first: Any, second: Any, third: Any) -> None:
    """Stands in for a step that this game lacks."""


def _add_to_source(state: Record, seat: int, points: int) -> None:
    state.points[seat].house_rules += points


def _name_the_starter(table: Record, rules: Record, seat: int) -> None:
    table.starter = seat


def _choosing_the_starter(starter: Step, note: Step) -> Step:
    def choose(table: Record, rules: Record, standings: Any) -> None:
        seat = starter(table, rules, standings)
        if seat != int(seat) or not 0 <= seat < rules.players:
            raise ValueError(_NO_SUCH_SEAT)
        table.seat = int(seat)
        note(table, rules, int(seat))

    return choose


def _changed_functions(base: Game, bonus: Step, starter: Step | None) -> dict[str, Step]:
    base_apply, base_standing = base.functions["apply"], base.functions["standing"]
    add_to_source = _add_to_source if base.sources else _nothing
    note = _name_the_starter if "starter" in field_names(base.table) else _nothing
    choose_starter = _choosing_the_starter(starter, note) if starter else _nothing

    def standing(state: Record, rules: Record, seat: int) -> Any:
        return base_standing(state, rules, seat) + state.table.house_points[seat]

    def take_standings(state: Record, rules: Record) -> Any:
        for seat in range(rules.players):
            state.hidden.house_standings[seat] = standing(state, rules, seat)
        return state.hidden.house_standings[: rules.players]

    def end_round(state: Record, rules: Record) -> None:
        standings = take_standings(state, rules)
        for seat in range(rules.players):
            points = bonus(state.table, rules, seat, standings)
            if points != int(points):
                raise ValueError(_FRACTION)
            state.table.house_points[seat] += int(points)
            add_to_source(state, seat, int(points))
        if not state.table.over:
            choose_starter(state.table, rules, take_standings(state, rules))

    def apply(state: Record, rules: Record, move: int) -> None:
        rounds = state.table.round
        base_apply(state, rules, move)
        if state.table.over or state.table.round > rounds:
            end_round(state, rules)

    return {"apply": apply, "standing": standing}


def _itemised(
    base: Callable[..., list[Item]],
    began: Record,
    ended: Record,
    after: Record,
    rules: Record,
    seat: int,
) -> list[Item]:
    """The base game's `itemise_round`, with a line for the house rule."""
    items = base(began, ended, after, rules, seat)
    points = int(after.table.house_points[seat] - began.table.house_points[seat])
    return [*items, ("house rule", points)] if points else items


def _amended(base: Game, /, bonus: Step, starter: Step | None, **changes: Any) -> Game:
    for_each_seat = (np.int32, max(base.players))
    if base.itemise_round is not None:
        changes["itemise_round"] = partial(_itemised, base.itemise_round)
    changes |= _changed_functions(base, bonus, starter)
    return replace(
        base,
        table=extended(base.table, house_points=for_each_seat),
        hidden=extended(base.hidden, house_standings=for_each_seat),
        sources=(*base.sources, SOURCE) if base.sources else (),
        **changes,
    )


def _refuse_faults(base: Game, functions: Mapping[str, Any], options: Mapping[str, Option]) -> None:
    if base.base is not None:
        raise InputError(f"{base.name} has house rules already; put them all in one call")
    if not any(functions.values()):
        raise InputError("house_rules needs a bonus, a starter or both")
    if functions["starter"] and "rounds" not in base.options:
        raise InputError(f"{base.name} has no rounds, so a house rule cannot choose their starter")
    if functions["bonus"] and base.won is not None:
        raise InputError(f"{base.name} has its own rule for who wins, which would ignore a bonus")
    asks_questions = "_agenda" in field_names(base.table)
    if functions["starter"] and asks_questions:
        raise InputError(
            f"a round of {base.name} may have begun before a house rule could choose its starter; "
            "give the game an option for that"
        )
    for name, function in functions.items():
        arguments = _ARGUMENTS[name]
        is_function = inspect.isfunction(function)
        if function and not (is_function and function.__code__.co_argcount == len(arguments)):
            raise InputError(f"{name} must be a function of ({', '.join(arguments)})")
    for name in options.keys() & base.options.keys():
        raise InputError(f"{base.name} has an option {name} already; give yours another name")


def house_rules(
    game: str | Game,
    name: str,
    *,
    bonus: Step | None = None,
    starter: Step | None = None,
    options: Mapping[str, Option] | None = None,
) -> Game:
    """Make a game that is another one with house rules. All of that game's strategies play it.

    Both functions are called when a round has been scored. `table.round` is then the number of
    rounds finished, `table.over` says whether that was the last, and `standings` lists each seat's
    score. Seats count from 0.

    Args:
        game: The game to build on, or its name.
        name: The new game's name.
        bonus: `bonus(table, rules, seat, standings)` gives the points that a seat gains or loses.
        starter: `starter(table, rules, standings)` gives the seat that starts the next round.
        options: Further options, which the functions read as `rules.NAME`.

    Returns:
        A game, for any argument that takes one. `compare` takes it as a change to the other game.

    Example:
        def last_place(table, rules, seat, standings):
            return 10 if standings[seat] == min(standings) and not table.over else 0

        ms.compare(game, ms.house_rules(game, "catch-up", bonus=last_place))
    """
    base = find_game(game)
    added = dict(options or {})
    _refuse_faults(base, {"bonus": bonus, "starter": starter}, added)
    return _amended(
        base,
        bonus=bonus or _no_bonus,
        starter=starter,
        name=name,
        title=f"{base.title} with {name}",
        options={**base.options, **added},
        base=base,
    )
