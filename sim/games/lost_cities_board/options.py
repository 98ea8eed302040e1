"""The options and named variants of Lost Cities: The Board Game."""

from typing import Any

from meeplesim._src.sim.toolkit import (
    Choice,
    Depends,
    Flag,
    Integer,
    IntegerGrid,
    IntegerList,
    Options,
    Row,
    Variant,
)

from .cards import COLOURS, DECK_SIZE
from .state import LARGEST_ARTIFACT_TABLE, LAST_STEP, MOST_PLAYERS, MOST_SPACES

ASCENDING, EITHER = range(2)
_MOST_POINTS = 10_000

_STEP_POINTS = (-20, -15, -10, 5, 10, 15, 30, 35, 50)
_POINT_TILES = (5, 5, 10, 10, 10, 15, 15)
_ARTIFACTS_ONE_ROUND = (-20, -15, 10, 15, 30, 50)
_ARTIFACTS = (-50, -45, -40, -30, -20, -10, 10, 20, 30, 45, 60, 75, 90, 110, 130, 150)
_OTHER_ARTIFACT_TABLES = (
    (-50, -40, -30, -20, -10, -5, 10, 25, 40, 55, 70, 85, 100, 115, 130, 150),
    (-50, -45, -40, -35, -25, -15, 15, 40, 65, 90, 120, 150),
    (-50, -40, -30, -20, -15, -10, 0, 10, 20, 30, 40, 50, 65, 80, 95, 110, 130, 150),
)


def _table(default: Any, shortest: int, longest: int, **more: Any) -> IntegerList:
    return IntegerList(
        default, -_MOST_POINTS, _MOST_POINTS, shortest=shortest, longest=longest, **more
    )


class Rules(Options):
    rounds = Integer(3, 1, 50, help="Rounds in a game.")
    hand_size = Integer(8, 1, 54, help="Cards in each hand.")
    removed_cards = Integer(
        Depends(lambda rules: 30 if rules.players == 2 else 0, "30 with two players, else 0"),
        0,
        DECK_SIZE,
        help="Cards put aside unseen before each round.",
    )
    step_points = _table(
        _STEP_POINTS,
        LAST_STEP,
        LAST_STEP,
        help="Points for a figure on steps 1 to 9.",
        derived="The first and last are published; the rest are five times those of Keltis.",
    )
    researcher_multiplier = Integer(2, 0, 10, help="How many times the researcher's step counts.")
    bridge_after = Integer(6, 1, LAST_STEP - 1, help="The step after which the bridge lies.")
    crossings_to_end = Integer(
        5, 1, 100, help="How many figures, of all players, end a round by crossing a bridge."
    )
    artifact_tiles = Integer(9, 0, MOST_SPACES, help="Artifacts laid out in each round.")
    arrow_tiles = Integer(9, 0, MOST_SPACES, help="Arrows laid out in each round.")
    point_tiles = _table(
        _POINT_TILES,
        0,
        MOST_SPACES,
        last_holds=False,
        help="The point tiles' values, one entry a tile.",
        derived="Five times those of Keltis.",
    )
    point_tiles_count: int
    tile_steps_count: Row[int]
    tile_steps = IntegerGrid(
        ((2, 4, 6, 8, 9), (3, 5, 7, 8, 9), (2, 4, 6, 7, 9), (3, 5, 6, 8, 9), (2, 3, 5, 7, 9)),
        1,
        LAST_STEP,
        rows=COLOURS,
        longest=LAST_STEP,
        help="The steps that have a space for a tile, path by path. Spare spaces stay empty.",
        assumed="Printed only on the board. Known: five spaces a path, one on each last step in "
        "Keltis, and a path with spaces on steps 3 and 5.",
        plausible=(
            ((2, 3, 5, 7, 9), (2, 4, 5, 7, 9), (2, 3, 4, 6, 9), (3, 4, 5, 6, 9), (2, 4, 6, 7, 9)),
            ((3, 5, 7, 8, 9), (4, 6, 7, 8, 9), (3, 5, 6, 8, 9), (4, 5, 7, 8, 9), (3, 6, 7, 8, 9)),
        ),
    )
    artifact_points = _table(
        Depends(
            lambda rules: _ARTIFACTS_ONE_ROUND if rules.rounds == 1 else _ARTIFACTS,
            f"{list(_ARTIFACTS)}; with one round {list(_ARTIFACTS_ONE_ROUND)}",
        ),
        1,
        LARGEST_ARTIFACT_TABLE,
        help="Points for 0, 1, 2 and more artifacts. The last entry holds past the end.",
        assumed="For several rounds only -50, 150 and that fewer than six lose points are "
        "published. For one round the ends are published, and the rest is derived from Keltis.",
        plausible=Depends(
            lambda rules: () if rules.rounds == 1 else _OTHER_ARTIFACT_TABLES,
            "other tables with the published ends",
        ),
    )
    start_with_lowest = Flag(
        True, help="Whether a path must be opened with the lowest card of its colour in hand."
    )
    direction = Choice(
        "ascending",
        ("ascending", "either"),
        help="Whether cards must rise, or the first one that differs from the opening card "
        "sets the path's direction.",
    )
    redraw_discard = Flag(
        False,
        help="Whether a player may draw from the pile that they have just discarded onto.",
        assumed="No source says; the card game forbids it.",
        plausible=(True,),
    )
    score_floor = Flag(True, help="Whether a total below 0 is raised to 0.")
    turn_limit = Integer(
        2000,
        1,
        10_000,
        help="A guard, not a rule: a round is ended and scored after so many turns in all.",
    )
    seat_bonus = _table(
        Depends(lambda rules: (0,) * rules.players, "none"),
        0,
        MOST_PLAYERS,
        last_holds=False,
        help="A house rule: points at the end, after the floor, for seat 1, 2 and so on. Seats "
        "left out get none.",
    )


_TWO_WAY = {"direction": "either", "start_with_lowest": False}

VARIANTS = {
    "short": Variant("One round (published).", {"rounds": 1}),
    "two-way": Variant("Any card opens a path, which may rise or fall (published).", _TWO_WAY),
    "keltis": Variant(
        "Both of those, with a fifth of the points and no floor. It only approximates Keltis, "
        "whose own rulebook is not among the sources.",
        {
            "rounds": 1,
            **_TWO_WAY,
            "step_points": [points // 5 for points in _STEP_POINTS],
            "point_tiles": [points // 5 for points in _POINT_TILES],
            "artifact_points": [points // 5 for points in _ARTIFACTS_ONE_ROUND],
            "score_floor": False,
        },
    ),
}

ASSUMPTIONS = (
    "The total is raised to 0 once more after the artifacts are scored.",
    "Players remember every card that was ever face up, and every total.",
)


def _cards_to_draw(rules: Rules) -> int:
    return DECK_SIZE - rules.removed_cards - rules.players * rules.hand_size


def _tiles(rules: Rules) -> int:
    return rules.artifact_tiles + rules.arrow_tiles + len(rules.point_tiles)


def _spaces(rules: Rules) -> int:
    return sum(map(len, rules.tile_steps))


def conflict(rules: Rules) -> str | None:
    if _cards_to_draw(rules) < 1:
        return (
            f"the deck is too small: {DECK_SIZE} cards leave none to draw after removing "
            f"{rules.removed_cards} and dealing {rules.players} hands of {rules.hand_size}"
        )
    for path, steps in enumerate(rules.tile_steps, start=1):
        if len(set(steps)) < len(steps):
            return f"tile_steps names a step twice on path {path}"
    if _tiles(rules) > _spaces(rules):
        return f"there are {_tiles(rules)} tiles, but tile_steps has only {_spaces(rules)} spaces"
    if any(rules.seat_bonus[rules.players :]):
        return f"seat_bonus gives points to more seats than the {rules.players} in play"
    return None


def consequences(rules: Rules) -> dict[str, int]:
    return {
        "cards to draw in a round": _cards_to_draw(rules),
        "empty tile spaces": _spaces(rules) - _tiles(rules),
    }
