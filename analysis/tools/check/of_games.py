"""The conformance checks, which every game must pass."""

import numpy as np

from meeplesim._src.analysis.tools.check import of_sampling, of_steps
from meeplesim._src.analysis.tools.check.trial import FaultError, Trial, reproduces
from meeplesim._src.analysis.tools.watch.narrator import Narrator
from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.play.match import Match

_MOST_MOVES_TRIED = 12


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


def cards_are_conserved(trial: Trial) -> None:
    """No card appears or vanishes, in real games or in those that sample invents."""
    guess = Match(trial.batch.rules)
    for number, match in trial.positions():
        guess.set_state(match.state)
        guess.resample(match.seat, number + match.moves_made)
        for whose, each in (("", match), (" of an invented game", guess)):
            if each.game.audit and (problem := each.game.audit(each.state, each.packed_rules)):
                raise FaultError(f"{problem} at decision {match.moves_made + 1}{whose}", number)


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
    "indexes": of_steps.indexes_stay_inside,
    "overflow": of_steps.numbers_fit,
    "chance": of_steps.chance_is_unforeseen,
    "sampling": of_sampling.keeps_views,
    "imagined_state": of_sampling.lacks_nothing,
    "fair_sampling": of_sampling.is_fair,
    "points": _points_add_up,
    "replay": _can_be_told,
    "plain": of_steps.is_the_same_uncompiled,
}
NEEDS = {"imagined_state": "sampling", "fair_sampling": "imagined_state"}
"""A check is not run unless this other one has passed, since it would only repeat its fault."""
