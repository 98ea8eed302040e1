"""Who plays with whom, and who has won. A *side* is a seat on its own, a team, or the whole table.

Each game is compiled with just those of these functions that its declaration calls for.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.parts.bits import all_below, members, only, only_if, size_of
from meeplesim._src.sim.parts.records import Record

Teams: TypeAlias = int | Sequence[str] | Callable[[Any], Sequence[str | int] | None] | None
Sides: TypeAlias = tuple[tuple[int, ...], ...]
"""The seats of each side, in the order of their first seats."""

EVERYONE = "everyone"


def team_names(teams: Teams, rules: Any) -> tuple[str, ...]:
    """Each seat's team, or nothing if each seat plays for itself."""
    given: Any = teams(rules) if callable(teams) else None
    if teams is not None and not callable(teams):
        in_turn = range(teams) if isinstance(teams, int) else teams
        given = [in_turn[seat % len(in_turn)] for seat in range(rules.players)]
    if given is None:
        return ()
    is_list = isinstance(given, list | tuple | range) and len(given) == rules.players
    if not (is_list and all(isinstance(each, str | int) and each != "" for each in given)):
        raise InputError(
            f"teams must give a name or a number for each of {rules.players} seats, not {given!r}"
        )
    places = list(dict.fromkeys(given))
    names = (each if isinstance(each, str) else f"team {places.index(each) + 1}" for each in given)
    return tuple(names) if len(places) < rules.players else ()


def sides_of(teams: Sequence[str], players: int) -> Sides:
    names = teams or range(players)
    return tuple(
        tuple(seat for seat, each in enumerate(names) if each == name)
        for name in dict.fromkeys(names)
    )


def _alone(rules: Record, seat: int) -> int:
    return only(seat)


def _together(rules: Record, seat: int) -> int:
    return all_below(rules.players)


def _in_teams(rules: Record, seat: int) -> int:
    seats = 0
    for other in range(rules.players):
        seats |= only_if(other, rules.team[other] == rules.team[seat])
    return seats


def _best_seats(state: Record, rules: Record) -> int:
    seats, best_score, best_tie_break = 0, 0, 0
    for seat in range(rules.players):
        score, tie_break = game.standing(state, rules, seat), game.tie_break(state, rules, seat)
        if seat == 0 or score > best_score or (score == best_score and tie_break > best_tie_break):
            seats, best_score, best_tie_break = only(seat), score, tie_break
        elif score == best_score and tie_break == best_tie_break:
            seats |= only(seat)
    return seats


def _best_teams(state: Record, rules: Record) -> int:
    """By the mean of their seats, which suits both added scores and one score for all."""
    seats, best = 0, (0.0, 0.0)
    for seat in range(rules.players):
        team, score, tie_break = game.allies(rules, seat), 0, 0
        for ally in members(team):
            score += game.standing(state, rules, ally)
            tie_break += game.tie_break(state, rules, ally)
        result = (score / size_of(team), tie_break / size_of(team))
        if seat == 0 or result > best:
            seats, best = team, result
        elif result == best:
            seats |= team
    return seats


def _as_the_game_says(state: Record, rules: Record) -> int:
    seats = 0
    for seat in range(rules.players):
        if game.won(state, rules, seat):
            seats |= game.allies(rules, seat)
    return seats


def side_bindings(*, cooperative: bool, has_teams: bool, says_who_won: bool) -> dict[str, Any]:
    by_score = _best_teams if cooperative or has_teams else _best_seats
    return {
        "allies": _together if cooperative else _in_teams if has_teams else _alone,
        "winners": _as_the_game_says if says_who_won else by_score,
    }
