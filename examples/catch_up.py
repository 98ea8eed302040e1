"""Cardcassonne with two house rules that help whoever is last."""

from typing import Any

import meeplesim as ms


def last_place_bonus(table: Any, rules: Any, seat: int, standings: list[int]) -> int:
    is_last = standings[seat] == min(standings)
    return rules.catch_up if is_last and not table.over else 0


def last_place_starts(table: Any, rules: Any, standings: list[int]) -> int:
    return list(standings).index(min(standings))


GAME = ms.house_rules(
    "cardcassonne",
    "catch-up",
    bonus=last_place_bonus,
    starter=last_place_starts,
    options={"catch_up": ms.Integer(10, 0, 50, help="The points for being last after a round.")},
)
