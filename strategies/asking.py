"""What lets a strategy ask another one for its move, and read moves by their names."""

from collections.abc import Callable
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.spelling import match_name
from meeplesim._src.sim.define import protocol
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.move_rules.gauges import move_gauges
from meeplesim._src.sim.parts.chance import next_key
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.play.players import reset


def ask(view: View, assistant: Any) -> int:
    """The move that another strategy would make here.

    Args:
        view: The view that your own strategy was given.
        assistant: One of `view.params` that was declared as an `Assistant`.

    Example:
        class Params:
            adviser = ms.Assistant("expert", help="Whose move it usually makes.")

        @ms.strategy(game, params=Params)
        def follower(view):
            return ms.ask(view, view.params.adviser)
    """
    player = assistant[view.table.seat]
    # The parameters are restored before each game, which puts this back to 0.
    if player.rng.position == 0:
        reset(player, next_key(view.rng))
    return protocol.ask(player, view.table, view.me, view.rules, view.legal)


def move_reader(game: str | Game, name: str) -> Callable[[int], Any]:
    """Make a function that reads one thing from a move. Call this outside your strategy.

    Args:
        game: The game, or its name.
        name: A kind of move, such as "claim": the function then says whether a move is of that
            kind. Or an argument or a part of one, such as "row" or "colour": the function then
            gives its number, or -1 for a move that has none.

    Example:
        is_claim = ms.move_reader(game, "claim")
        row_of = ms.move_reader(game, "row")
    """
    found = find_game(game)
    moves = list(found.named_moves.values())
    kinds = list(dict.fromkeys(move.kind.name for move in moves))
    arguments = move_gauges(moves, {})
    name = match_name(name, [*kinds, *arguments], "kind of move or argument", f"of {found.name}")
    if name in kinds:
        answers = np.zeros(found.moves, bool)
        answers[[move.number for move in moves if move.kind.name == name]] = True
    else:
        answers = arguments[name].by_move(found)

    def read(move: int) -> Any:
        return answers[move]

    return read
