"""The checks that follow games step by step as plain Python: numbers, indexes and chance."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from meeplesim._src.analysis.tools.check.audit import CHANCE, INDEXES, Auditor, Draw, Slip
from meeplesim._src.analysis.tools.check.of_fields import seeds_in_view
from meeplesim._src.analysis.tools.check.trial import FaultError, Trial
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.failures import GameError, defined_at
from meeplesim._src.sim.play.match import Match

_PLAIN = "plain"
_MOVES_AUDITED, _MOST_MOVES_OF_A_GAME = 1000, 4000


@dataclass
class _Audit:
    auditor: Auditor
    found: dict[tuple[str, str], tuple[Slip, int, Batch]] = field(default_factory=dict)
    """The first slip of each check on each line, with its game."""

    def note(self, number: int, batch: Batch, *slips: Slip) -> None:
        for slip in (*self.auditor.slips, *slips):
            self.found.setdefault((slip.check, slip.line), (slip, number, batch))
        self.auditor.slips = []


_audits: WeakKeyDictionary[Trial, _Audit] = WeakKeyDictionary()


def _telling_games(trial: Trial) -> list[int]:
    """The longest game, and those with the extremes of each result; then the rest, in order."""
    rows = trial.rows
    columns = [rows["decisions"], rows["score"], *rows.values]
    extremes = (each == pick(each) for each in columns for pick in (np.max, np.min))
    numbers = chain(filter(None, map(trial.first_game, extremes)), range(1, rows.games + 1))
    return list(dict.fromkeys(numbers))


def _final(draws: list[Draw]) -> list[Draw]:
    """Without those that only make the key, or the label, of another."""
    inputs = {number for draw in draws for number in (draw.key, draw.label)}
    return [d for d in draws if d.label is None or derive(d.key, d.label) not in inputs]


def _foreseen(auditor: Auditor, move: int) -> Iterator[Slip]:
    """A move's chance can be foreseen if it is the same in two games that its seat imagines."""
    match, imagined = auditor.match, []
    for key in (derive(1, match.moves_made), derive(2, match.moves_made)):
        with match.trying():
            try:
                match.resample(match.seat, key)
                auditor.draws = []
                match.apply(move)
            except RunError:  # which the checks of sampling report
                return
            imagined.append(auditor.draws)
    if imagined[0] and imagined[0] == imagined[1]:
        problem = "this chance is the same in every game that the seat imagines"
        advice = "draw it from state.key, or from a hidden key that sample renews"
        yield Slip(CHANCE, f"{problem}; {advice}", imagined[0][0].line)


def _unvarying_start(auditor: Auditor) -> Iterator[Slip]:
    starts = []
    for deal in range(2):
        auditor.draws = []
        auditor.match.restart(0, deal)
        starts.append([draw for draw in auditor.draws if draw.line])  # the game's own
    if starts[0] and starts[0] == starts[1]:
        problem = "this chance is the same in every deal; draw it from state.key"
        yield Slip(CHANCE, problem, starts[0][0].line)


def _follow(audit: _Audit, batch: Batch, number: int) -> int:
    """Play one game compiled, and its moves again under audit. Says how many there were."""
    auditor, guide = audit.auditor, Match.of(batch, number)
    match, note = auditor.match, partial(audit.note, number, batch)
    auditor.new_game()
    auditor.step(partial(match.restart, batch.seed, (number - 1) // batch.games_per_deal))
    drawn, positions = set(_final(auditor.draws)), [guide.snapshot()]
    while match.memory_bytes() == guide.memory_bytes():
        if guide.over or guide.moves_made == _MOST_MOVES_OF_A_GAME:
            break
        before, move = match.snapshot(), guide.choose()
        guide.apply(move)
        positions.append(guide.snapshot())
        auditor.step(partial(match.apply, move))
        if draws := _final(auditor.draws):
            problem = "this gives the same number again later in the game; vary the label of derive"
            note(*(Slip(CHANCE, problem, d.line, is_fault=False) for d in draws if d in drawn))
            drawn.update(draws)
            with match.trying():
                match.set_state(before)
                note(*_foreseen(auditor, move))
    else:
        problem = f"it differs with --plain from the compiled game after {guide.moves_made} moves"
        note(Slip(_PLAIN, problem + defined_at(match.game, "apply"), ""))
    auditor.step(match.standings)
    note(*(Slip(CHANCE, each, "") for each in seeds_in_view(batch.rules, positions)))
    return int(guide.moves_made)


def _audit(trial: Trial) -> _Audit:
    if trial not in _audits:
        audit = _Audit(Auditor(trial.batch.rules))
        audit.note(1, trial.batch, *_unvarying_start(audit.auditor))
        for each in trial.line_ups():
            moves = 0
            for number in _telling_games(each):
                moves += 1 + _follow(audit, each.batch, number)
                if moves >= min(_MOVES_AUDITED, 10 * each.deals):
                    break
        _audits[trial] = audit
    return _audits[trial]


def _report(trial: Trial, check: str) -> None:
    for slip, number, batch in _audit(trial).found.values():
        problem = slip.problem + (f" ({slip.line})" if slip.line else "")
        if slip.check == check and slip.is_fault:
            raise FaultError(problem, number, batch)
        if slip.check == check:
            trial.warn(problem, slip.line)


def numbers_fit(trial: Trial) -> None:
    """Every number fits its field, and the range that the field declares."""
    if trial.skilled is None:
        return  # every game tests its own numbers, and the trial's have been played
    try:
        Trial(trial.skilled, min(trial.deals, trial.skilled.chunk_deals)).rows  # noqa: B018
    except GameError as error:
        if error.is_overflow:  # a strategy's own faults are for its own checks
            raise FaultError(str(error), error.deal + 1, trial.skilled) from error
    except InputError:
        pass


def indexes_stay_inside(trial: Trial) -> None:
    """No deck is drawn past its end, and no index wraps round below 0."""
    _report(trial, INDEXES)


def chance_is_unforeseen(trial: Trial) -> None:
    """No seat can foresee a shuffle or a roll."""
    _report(trial, CHANCE)


def is_the_same_uncompiled(trial: Trial) -> None:
    """It plays the same games compiled and as plain Python."""
    _report(trial, _PLAIN)
