"""The conformance checks, which every game must pass."""

import numpy as np

from analysis.tools.check.trial import FaultError, Trial, reproduces
from analysis.tools.watch.narrator import Narrator
from sim.basics.errors import RunError
from sim.parts.chance import derive
from sim.parts.records import copy_into
from sim.play.match import Match

_MOST_MOVES_TRIED = 12
_MOVES_BETWEEN_PLAYOUTS = 97
_LONGEST_PLAYOUT = 100_000


def _ends(trial: Trial) -> None:
    """Every game ends, without an error."""
    trial.rows  # noqa: B018 (playing them is the check)


def _moves_apply(trial: Trial) -> None:
    """There is always a legal move, each can be made, and listing them changes nothing."""
    for number, match in trial.positions():
        before, at = match.memory_bytes(), f"at decision {match.moves_made + 1}"
        moves = match.legal_moves()
        if match.memory_bytes() != before:
            raise FaultError(f"legal_moves wrote to the state or the rules {at}", number)
        if moves and moves[-1] >= match.game.moves:
            raise FaultError(f"move {moves[-1]} is allowed {at}, but is not below `moves`", number)
        for move in moves[:: max(1, len(moves) // _MOST_MOVES_TRIED)]:
            try:
                with match.trying():
                    match.apply(move)
            except RunError as error:
                raise FaultError(f"after the legal move {move}, {error}", number) from error
        if match.memory_bytes() != before:
            raise FaultError(f"apply wrote to the rules {at}", number)


def _play_on(guess: Match, key: int) -> str | None:
    for _ in range(_LONGEST_PLAYOUT):
        if guess.over:
            return None
        if not (moves := guess.legal_moves()):
            return "it comes to a turn without a legal move"
        guess.apply(moves[derive(key, guess.moves_made) % len(moves)])
    return "it does not end"


def _sampling_keeps_views(trial: Trial) -> None:
    """Inventing what a seat cannot see leaves its view alone, and gives a playable game."""
    guess = Match(trial.batch.rules)
    for count, (number, match) in enumerate(trial.positions()):
        seat, key = match.seat, derive(number, match.moves_made)
        at = f"for seat {seat + 1} at decision {match.moves_made + 1}"
        copy_into(guess.state, match.state)
        try:
            guess.resample(seat, key)
            if guess.view_bytes(seat) != match.view_bytes(seat):
                raise FaultError(f"sample changed the table or the seat's own record {at}", number)
            problem = None if count % _MOVES_BETWEEN_PLAYOUTS else _play_on(guess, key)
        except RunError as error:
            problem = str(error)
        if problem:
            raise FaultError(f"the game that sample invents {at} is faulty: {problem}", number)


def _points_add_up(trial: Trial) -> None:
    """The points by source add up to the final score."""
    totals, scores = trial.rows.points.sum(axis=0), trial.rows["score"]
    if trial.rows.setup.game.sources and (number := trial.first_game(totals != scores)):
        deal, replicate = divmod(number - 1, trial.batch.games_per_deal)
        found, wanted = (np.asarray(each[:, replicate, deal]).tolist() for each in (totals, scores))
        raise FaultError(f"the sources add up to {found}, but the scores are {wanted}", number)


def _can_be_told(trial: Trial) -> None:
    """Its moves can be put into words, and its table drawn."""
    for viewer in (None, 0):
        narrator = Narrator(Match.of(trial.batch, 1), viewer)
        try:
            while not narrator.match.over:
                for frame in narrator.make(narrator.match.choose()):
                    narrator.picture(frame.position)
        except RunError as error:
            raise FaultError(str(error), 1) from error


CHECKS = {
    "ends": _ends,
    "legal_moves": _moves_apply,
    "reproduces": reproduces,
    "sampling": _sampling_keeps_views,
    "points": _points_add_up,
    "replay": _can_be_told,
}
