"""Hands out a game's roles, such as factions, before it starts.

Strategies move round the table within a deal, and roles from one deal to the next. So a role's
results owe nothing to a seat or to a strategy.
"""

from collections.abc import Callable
from typing import Any

from meeplesim._src.sim.parts.bits import all_below, nth_member, only, without
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Record

MOST_ROLES = 32


def _caster(roles: int) -> Callable[[Record, Record, int, int], None]:
    def cast_roles(state: Record, rules: Record, key: int, deal: int) -> None:
        """Counts through every way to hand them out, with the deal's number as the digits.

        Each digit is scrambled by the roles before it, so a run that stops early favours none.
        """
        left = all_below(roles)
        for seat in range(rules.players):
            choices = roles - seat
            role = nth_member(left, (deal + key % choices) % choices)
            state.table.role[seat] = role
            left, key, deal = without(left, only(role)), derive(key, role), deal // choices

    return cast_roles


def _role(state: Record, seat: int) -> int:
    return int(state.table.role[seat])


def _cast_nobody(state: Record, rules: Record, key: int, deal: int) -> None:
    return


def _no_role(state: Record, seat: int) -> int:
    return 0


def role_bindings(roles: int) -> dict[str, Any]:
    if roles:
        return {"cast_roles": _caster(roles), "role": _role}
    return {"cast_roles": _cast_nobody, "role": _no_role}
