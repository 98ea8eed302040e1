"""Explains a game that could not be finished: who did what, in which position."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.compiler.diagnosis import place, users_lines, what_was_raised
from meeplesim._src.sim.compiler.reach import is_built_in
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.moves import list_allowed
from meeplesim._src.sim.parts.picture import Zone
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import Record
from meeplesim._src.sim.play import loop
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.default_picture import draw_records

PLAIN_ADVICE = "; --plain runs it uncompiled"
_GAME_FAULTS = {
    loop.NO_SUCH_SEAT: "gave the turn to a seat that is not in play",
    loop.ENDLESS: f"did not end within {loop.MOST_DECISIONS:,} decisions",
    loop.TOO_MANY_ROUNDS: "went on for more rounds than its option `rounds` says",
    loop.NO_SUCH_ROLE: "left a seat with a table.role that is none of its roles",
    loop.HUGE_SCORE: f"gave a seat a score beyond ±{loop.LARGEST_SCORE:,}",
}


@dataclass(frozen=True)
class Scene:
    """A game at the moment when it failed. Deals and replicates are counted from 0."""

    rules: Rules
    labels: Sequence[str]
    """Each seat's strategy."""
    state: Record
    legal: Record
    seed: int
    deal: int
    replicate: int
    moves_made: int


class GameError(RunError):
    """A failed game. It holds only plain data, so that it can come back from a cluster."""

    deal: int
    moment: tuple[int, int, int]
    lacks_line: bool
    """Something was raised in compiled code, and a user's line may be to blame."""
    is_overflow: bool
    """A number left its range or its field, or lost a fraction."""
    position: list[Zone]
    legal_moves: list[str]
    replay_arguments: dict[str, Any]


def _attempted(hook: Callable[..., Any] | None, *arguments: Any) -> Any:
    """A broken game may not be able to describe itself, and that must not hide the first fault."""
    with suppress(Exception):
        return hook and hook(*arguments)
    return None


def defined_at(game: Game, name: str) -> str:
    """Where one of a user's functions begins, for a fault that no single line raises."""
    function = game.functions[name]
    code = function.__code__
    return "" if is_built_in(function) else f" ({place(code.co_filename, code.co_firstlineno)})"


def _error(scene: Scene, problem: str, detail: str = "") -> GameError:
    rules, game, table = scene.rules, scene.rules.game, scene.state.table
    packed = plain(rules.packed())
    private = [scene.state.private[seat] for seat in range(rules.players)]
    when = f"deal {scene.deal + 1}, round {table.round + 1}, decision {scene.moves_made + 1}"
    error = GameError(f"{problem} in {when}{detail}")
    error.deal, error.moment = scene.deal, (scene.deal, scene.replicate, scene.moves_made)
    error.lacks_line = error.is_overflow = False
    error.position = _attempted(game.draw, table, private, packed) or draw_records(table, private)
    error.legal_moves = [
        f"{move} ({_attempted(game.describe_move, table, packed, move)})"
        for move in list_allowed(scene.legal)
    ]
    error.replay_arguments = {
        "game": game.name,
        "strategies": list(scene.labels),
        "set": dict(rules.given),
        "seed": scene.seed,
        "deal": scene.deal + 1,
        "replicate": scene.replicate + 1,
    }
    return error


def strategy_error(scene: Scene, cause: int | Exception) -> GameError:
    """`cause` is the illegal move, or what was raised."""
    game, seat = scene.rules.game, scene.state.table.seat
    if not len(list_allowed(scene.legal)):
        problem = f"game {game.name} gave seat {seat + 1} no legal move"
        return _error(scene, problem, defined_at(game, "legal_moves"))
    who = f"strategy {scene.labels[seat]} (seat {seat + 1})"
    if isinstance(cause, int):
        return _error(scene, f"{who} made the illegal move {cause}")
    return _raised(scene, who, cause)


def _raised(scene: Scene, who: str, raised: Exception) -> GameError:
    error = _error(scene, f"{who} failed", f": {what_was_raised(raised)}")
    error.lacks_line = not users_lines(raised)
    error.is_overflow = isinstance(raised, OverflowError)
    return error


def rules_error(scene: Scene, cause: int | Exception) -> GameError:
    """`cause` is the loop's status, or what was raised."""
    game = scene.rules.game
    if not isinstance(cause, int):
        return _raised(scene, f"game {game.name}", cause)
    culprit = "standing" if cause == loop.HUGE_SCORE else "apply" if scene.moves_made else "start"
    return _error(scene, f"game {game.name} {_GAME_FAULTS[cause]}", defined_at(game, culprit))


def game_error(batch: Batch, bench: Record, cause: int | Exception) -> GameError:
    """The error for the game on the bench. `cause` is the loop's status, or what was raised."""
    on = plain(bench)
    place_in_chunk, replicate = divmod(on.games_done, batch.games_per_deal)
    deal = on.first_deal + place_in_chunk
    labels = [batch.entrants[index].label for index in batch.seating(deal, replicate)]
    scene = Scene(batch.rules, labels, on.state, on.legal, on.seed, deal, replicate, on.decisions)
    if cause == loop.ILLEGAL_MOVE:
        return strategy_error(scene, on.move)
    is_strategys = on.move == loop.ASKING and not isinstance(cause, int)
    return strategy_error(scene, cause) if is_strategys else rules_error(scene, cause)
