"""Every study at a size that takes a moment, for any game that has the option `rounds`."""

import meeplesim as ms
from tests.command_line import ROOT

EXAMPLES = ROOT / "examples"
GAMES = ("cardcassonne", "lost-cities-board", "lost-cities")
SMALL_STUDIES = ("simulate", "compare", "sweep", "skill", "assumptions", "balance")
SMALL_STUDIES += ("tournament", "duel", "tune")


def small_study(command, game="cardcassonne", player="expert", **more):
    own = {
        "simulate": {"strategies": [player, "random"]},
        "compare": {"changes": ["rounds=1", "rounds=2"]},
        "sweep": {"vary": "rounds=1..3"},
        "balance": {"vary": "rounds=1..3", "targets": "seats", "budget": 600},
        "tournament": {"strategies": [player, "random"]},
        "duel": {"first": player, "second": "random"},
        "tune": {"strategy": player, "budget": 600},
    }
    return getattr(ms, command)(game, **{"games": 100, "seed": 1} | own.get(command, {}) | more)
