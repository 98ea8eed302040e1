"""The checks of `sample`, and of the games that `search` imagines with it."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from meeplesim._src.analysis.tools.check.likeness import Allowance, Mismatch, traits, worst_mismatch
from meeplesim._src.analysis.tools.check.of_secrets import secrets_of
from meeplesim._src.analysis.tools.check.trial import FaultError, Trial
from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.compiler.diagnosis import explained, what_was_raised
from meeplesim._src.sim.compiler.machine_code import compiled
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Array, Record, allocate, field_names
from meeplesim._src.sim.play.failures import defined_at
from meeplesim._src.sim.play.interpreter import Interpreter
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.play.steps import missing_sampler
from meeplesim._src.sim.positions.continuations import (
    FINISHED,
    IMAGINED,
    MOST_MOVES,
    REAL,
    UNCOUNTED,
    bench_layout,
    continuation_layout,
    play_continuations,
)

FALSE_ALARMS = 1e-3
"""The most often that one run of `check` fails a fair sampler, over all player counts."""
_WITHOUT_HANDS, _WITH_HANDS = [Allowance(1.1)], [Allowance(10), Allowance(2, share=0.05)]
"""Even a random player's moves hint at its hand, and a sampler need not read such hints. Over many
moves they add up, and can make a rare event several times as likely."""

_POSITIONS_PER_DEAL, _MOVES_PER_DEAL, _PLAIN_MOVES_PER_DEAL = 20, 4000, 1000
_FEWEST_DEALS, _FEWEST_POSITIONS, _MOST_BYTES = 200, 20, 2**26
_played: WeakKeyDictionary[Trial, Array] = WeakKeyDictionary()


def keeps_views(trial: Trial) -> None:
    """Whatever a seat cannot see is invented by sample, which leaves its view alone."""
    game, guess = trial.batch.rules.game, Match(trial.batch.rules)
    if problem := missing_sampler(game):
        raise FaultError(problem)
    for number, match in trial.positions():
        seat, at = match.seat, f"for seat {match.seat + 1} at decision {match.moves_made + 1}"
        guess.set_state(match.state)
        try:
            guess.resample(seat, derive(number, match.moves_made))
        except RunError as error:
            raise FaultError(f"sample fails {at}: {error}", number) from error
        if guess.view_bytes(seat) != match.view_bytes(seat):
            problem = f"sample changed the table or the seat's own record {at}"
            raise FaultError(problem + defined_at(game, "sample"), number)


def _failure(trial: Trial, bench: Record, raised: Exception | None) -> FaultError:
    rules, problem = trial.batch.rules, "it comes to a turn without a seat or a legal move"
    if raised is not None:
        try:  # again as plain Python, for the line
            bench["first_deal"] = bench["deal"]
            again = np.zeros((1, 3), continuation_layout(rules.game))
            Interpreter(rules).function(play_continuations)(bench, again)
        except Exception as error:
            raised = error
        problem = what_was_raised(raised)
    where = f"decision {bench['decision'] + 1} of deal {bench['deal'] + 1}"
    subject = {
        REAL: f"a game played on from {where} fails",
        IMAGINED: f"what sample invents for seat {bench['seat'] + 1} at {where} fails",
        UNCOUNTED: "the game fails without state.points and state.tally, which imagined games lack",
    }
    return FaultError(f"{subject[int(bench['side'])]}: {problem}")


def _linked(trial: Trial, examples: tuple[Record, Array]) -> Callable[..., int]:
    rules, game = trial.batch.rules, trial.batch.rules.game
    if rules.plain:
        return Interpreter(rules).function(play_continuations)
    with explained(play_continuations, game.bindings, f"game {game.name}"):
        title = f"imagined games of {game.name}"
        return compiled(play_continuations, examples, game.bindings, checked=True, title=title).call


def continuations(trial: Trial, *, onlooker: bool = False) -> Array:
    """`[position, side]`: the games played on from a random position of each of many deals."""
    rules, layout = trial.batch.rules, continuation_layout(trial.batch.rules.game)
    length = max(1, min(int(np.quantile(trial.rows["decisions"], 0.9)), MOST_MOVES))
    if rules.plain:
        count = trial.deals * _PLAIN_MOVES_PER_DEAL // (2 * length)
    else:
        per_deal = min(_POSITIONS_PER_DEAL, _MOVES_PER_DEAL / length)
        count = int(max(trial.deals, _FEWEST_DEALS) * per_deal) // (4 if onlooker else 1)
    count = max(_FEWEST_POSITIONS, min(count, _MOST_BYTES // (3 * layout.itemsize)))
    bench, found = allocate(bench_layout(rules.game)), np.zeros((count, 3), layout)
    bench["rules"], bench["seed"] = rules.packed(), trial.batch.seed
    bench["usual_length"], bench["onlooker"] = length, onlooker
    call = _linked(trial, (bench, found))
    try:
        status = call(bench, found)
    except Exception as error:
        raise _failure(trial, bench, error) from error
    if status != FINISHED:
        raise _failure(trial, bench, None)
    return found[found["decisions"][:, REAL] > 0]


def _movers_continuations(trial: Trial) -> Array:
    if trial not in _played:
        _played[trial] = continuations(trial)
    return _played[trial]


def mismatch(trial: Trial, found: Array) -> Mismatch | None:
    game = trial.batch.rules.game
    allowances = _WITH_HANDS if field_names(game.private) else _WITHOUT_HANDS
    pairs = found[:, [REAL, IMAGINED]]
    return worst_mismatch(traits(game, pairs), allowances) if len(pairs) else None


def _compare(trial: Trial, found: Array) -> None:
    game, worst = trial.batch.rules.game, mismatch(trial, found)
    if worst and worst.p_value < FALSE_ALARMS / len(game.players):
        raise FaultError(f"{worst}{defined_at(game, 'sample')}")


def lacks_nothing(trial: Trial) -> None:
    """The rules never read state.points or state.tally, which imagined games lack."""
    pairs = _movers_continuations(trial)[:, [REAL, UNCOUNTED]]
    for name, values in traits(trial.batch.rules.game, pairs) if len(pairs) else ():
        if (differs := values[:, 0] != values[:, 1]).any():
            real, uncounted = values[differs.argmax()].tolist()
            raise FaultError(
                f"{name} is {real:g}, but {uncounted:g} without the state.points and state.tally "
                "so far, which imagined games lack; keep what the rules read on the table"
            )


def is_fair(trial: Trial) -> None:
    """Imagined games go on like real ones. At most 1 run in 1,000 raises a false alarm."""
    if secrets_of(trial.batch.rules.game):
        # A guess at a secret number ignores what the seat could have worked out from the play.
        try:
            _compare(trial, _movers_continuations(trial))
        except FaultError as fault:
            trial.warn(f"search guesses the secret numbers only roughly: {fault}")
        return
    _compare(trial, _movers_continuations(trial))
    if trial.batch.rules.players > 1 and not trial.batch.rules.plain:
        try:
            _compare(trial, continuations(trial, onlooker=True))
        except FaultError as fault:
            trial.warn(
                f"for a seat that is not to move, which only --analyse asks of sample, {fault}"
            )
