"""Where a finished game was won: the chances through it, its turning points and costly moves.

Both kinds of moment are picked as the largest of many noisy figures, which flatters them. So each
is measured again in fresh games, and only that measurement is tested and reported.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import TypeAlias

import numpy as np

from meeplesim._src.analysis.stats.estimates import Estimate, exactly, interval
from meeplesim._src.analysis.tools.positions.chances import mean, quick_games
from meeplesim._src.analysis.tools.watch.narrator import Narrator
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Array, field_names
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.positions.rollouts import LEAD, SHARE, Question, Rollouts

_USUAL_BUDGET_IN_MOMENTS = 25
_CURVE, _TURNS, _SCREENING, _SIFTING, _CONFIRMING = 0.3, 0.1, 0.3, 0.15, 0.15
"""The shares of the budget."""
_POINTS, _MOST_TURNS, _MOST_SIFTED, _MOST_COSTLY = 40, 4, 48, 8
_FEWEST_WORLDS = 8
_LEAST_TURN, _LEAST_COST = 0.1, 0.02
_MOST_OF_A_SWING = 0.6

_Shares: TypeAlias = dict[tuple[int, int], Array]
"""Maps (moves made, judging seat) to the shares of the win, as `[world, seat]`."""


@dataclass(frozen=True)
class TurningPoint:
    """From after move `before` to after move `after`, a seat's chance changed by so much."""

    before: int
    after: int
    seat: int
    change: Estimate


@dataclass(frozen=True)
class CostlyMove:
    """Move `number`, counted from 1, lost so much against a better one."""

    number: int
    seat: int
    better: str
    loss: Estimate


@dataclass
class Course:
    """The course of the game as one seat can judge it, or as all of them do on average."""

    judges: Sequence[int]
    """The seats from whose views the games are imagined."""
    chances: dict[int, list[Estimate]] = field(default_factory=dict)
    """Each seat's chance, by the number of moves made. The chances at one point add up."""
    turns: list[TurningPoint] = field(default_factory=list)

    def swing(self, before: int, after: int, seat: int) -> float:
        return self.chances[after][seat].value - self.chances[before][seat].value


def _smooth_wins(answer: Array, seat: int, is_alone: bool) -> Array:
    """Blend the win with the margin, which ranks moves with less noise. Returns `[world, move]`."""
    from scipy.special import ndtr

    leads = answer[:, :, seat, LEAD]
    margins = leads - (leads.mean() if is_alone else 0)
    return answer[:, :, seat, SHARE] + 2 * ndtr(margins / (margins.std() or 1))


def _spread_out(things: Sequence[int], most: int) -> list[int]:
    places = np.linspace(0, len(things) - 1, min(most, len(things))).round().astype(int)
    return [things[place] for place in places]


class Hindsight:
    """Analyses the game that `moves` make from `start`. With a `viewer`, it uses only that view."""

    def __init__(
        self,
        start: Match,
        moves: Sequence[int],
        rollouts: Rollouts,
        viewer: int | None,
        seed: int,
        budget: int | None = None,
    ) -> None:
        self.viewer = viewer
        self.rollout = rollouts.rollout.label
        self.budget = budget or _USUAL_BUDGET_IN_MOMENTS * quick_games(rollouts)
        self._match, self._moves, self._rollouts = start, moves, rollouts
        self._keys = (derive(derive(seed, -3), number) for number in count())
        self._states = [start.snapshot()]
        self._legal = []
        for move in moves:
            self._legal.append(start.legal_moves())
            start.apply(move)
            self._states.append(start.snapshot())
        seats = range(start.rules.players)
        self._result = [exactly(start.win_share(seat), "rate") for seat in seats]
        self._shares: _Shares = {}
        # Where all see the same, one seat's imagination serves for all.
        everyone = list(seats) if field_names(start.game.private) else [0]
        judges = everyone if viewer is None else [viewer]
        self._courses = {viewer: Course(judges)}
        if len(judges) > 1:
            self._courses |= {seat: Course([seat]) for seat in seats}
        points = _spread_out(range(len(moves) + 1), _POINTS + 1)
        self._worlds = self._affordable(_CURVE, len(points) * len(judges))
        fresh_worlds = self._affordable(_TURNS, 2 * _MOST_TURNS * len(judges))
        for view, course in self._courses.items():
            self._measure(course, points)
            self._find_turns(course, seats if view is None else [view], fresh_worlds)
        self.unweighed = 0
        """The decisions that the budget did not reach."""
        self._costly = self._costly_moves()
        for view, course in self._courses.items():
            self._measure(course, [slip.number for slip in self.costly(view)])
            course.chances = dict(sorted(course.chances.items()))
        del self._match, self._rollouts, self._keys, self._states, self._shares

    def course(self, viewer: int | None) -> Course:
        """The chances and the turning points, from nothing that is hidden from the viewer."""
        return self._courses.get(viewer, self._courses[self.viewer])

    def costly(self, viewer: int | None) -> list[CostlyMove]:
        """Return the costly moves. A seat gets only its own, since advice reveals the hand."""
        return [slip for slip in self._costly if viewer in (None, slip.seat)]

    def _affordable(self, share: float, lines: int) -> int:
        return max(_FEWEST_WORLDS, int(share * self.budget / max(lines, 1)))

    def _imagine(self, asked: Sequence[tuple[int, int]], worlds: int) -> _Shares:
        """Run `worlds` new rollouts for each pair of a number of moves and a judging seat."""
        questions = [Question(self._states[at], by, next(self._keys), worlds) for at, by in asked]
        answers = self._rollouts.answers(questions)
        return {key: answer[:, 0, :, SHARE] for key, answer in zip(asked, answers, strict=True)}

    def _needed(self, course: Course, points: Iterable[int]) -> list[tuple[int, int]]:
        unfinished = (at for at in sorted(points) if at < len(self._moves))
        return [(at, judge) for at in unfinished for judge in course.judges]

    def _chances(self, course: Course, at: int, shares: _Shares) -> list[Estimate]:
        if at == len(self._moves):
            return self._result
        pooled = np.concatenate([shares[at, judge] for judge in course.judges])
        return [mean(of_a_seat) for of_a_seat in pooled.T]

    def _measure(self, course: Course, points: Iterable[int]) -> None:
        """Add the chances at those points that lack them. The courses share their games."""
        new = set(points) - course.chances.keys()
        missing = [key for key in self._needed(course, new) if key not in self._shares]
        self._shares |= self._imagine(missing, self._worlds)
        course.chances |= {at: self._chances(course, at, self._shares) for at in new}

    def _narrowed(self, course: Course, before: int, after: int, seat: int) -> tuple[int, int, int]:
        """Halve a stretch for as long as one half holds most of its swing."""
        while after - before > 1:
            middle = (before + after) // 2
            self._measure(course, [middle])
            whole = course.swing(before, after, seat)
            if course.swing(before, middle, seat) / whole >= _MOST_OF_A_SWING:
                after = middle
            elif course.swing(middle, after, seat) / whole >= _MOST_OF_A_SWING:
                before = middle
            else:
                break
        return before, after, seat

    def _find_turns(self, course: Course, seats: Sequence[int], worlds: int) -> None:
        """Pick the largest swings for these seats, and keep those that fresh games confirm."""
        stretches = [
            (*ends, max(seats, key=lambda seat: abs(course.swing(*ends, seat))))
            for ends in pairwise(sorted(course.chances))
        ]
        stretches.sort(key=lambda stretch: -abs(course.swing(*stretch)))
        large = [s for s in stretches[:_MOST_TURNS] if abs(course.swing(*s)) >= _LEAST_TURN]
        picked = sorted(self._narrowed(course, *each) for each in large)
        points = {at for each in picked for at in each[:2]}
        fresh = self._imagine(self._needed(course, points), worlds)
        course.chances |= {at: self._chances(course, at, fresh) for at in points}
        games = worlds * len(course.judges)
        for before, after, seat in picked:
            variance = sum(course.chances[at][seat].error ** 2 for at in (before, after))
            swing = course.swing(before, after, seat)
            change = interval(swing, variance, games, "rate_difference", len(picked))
            if change.excludes(0) and abs(swing) >= _LEAST_TURN:
                course.turns.append(TurningPoint(before, after, seat, change))

    def _mover(self, at: int) -> int:
        return int(self._states[at].table.seat)

    def _tried(self, rivals: dict[int, list[int]], share: float) -> dict[int, Array]:
        """Run rollouts at each decision, after the move that was made and after each other one."""
        worlds = self._affordable(share, sum(1 + len(each) for each in rivals.values()))
        questions = [
            Question(self._states[at], self._mover(at), next(self._keys), worlds, moves)
            for at, others in rivals.items()
            for moves in [[self._moves[at], *others]]
        ]
        return dict(zip(rivals, self._rollouts.answers(questions), strict=True))

    def _promising(
        self, rivals: dict[int, list[int]], share: float, decisions: int, each: int
    ) -> dict[int, list[int]]:
        """Keep the `decisions` with the largest possible gain, each with its `each` best moves."""
        found = []
        is_alone = len(self._match.rules.sides) == 1
        for at, answer in self._tried(rivals, share).items():
            made, *others = _smooth_wins(answer, self._mover(at), is_alone).mean(axis=0)
            best = np.argsort(others)[::-1][:each]
            found.append((others[best[0]] - made, at, [rivals[at][place] for place in best]))
        return {at: best for gain, at, best in sorted(found, reverse=True)[:decisions] if gain > 0}

    def _costly_moves(self) -> list[CostlyMove]:
        choices = [
            at
            for at, legal in enumerate(self._legal)
            if len(legal) > 1 and self.viewer in (None, self._mover(at))
        ]
        cost = _FEWEST_WORLDS * sum(len(self._legal[at]) for at in choices)
        weighed = _spread_out(choices, int(len(choices) * _SCREENING * self.budget / max(cost, 1)))
        self.unweighed = len(choices) - len(weighed)
        rivals = {at: [m for m in self._legal[at] if m != self._moves[at]] for at in weighed}
        rivals = self._promising(rivals, _SCREENING, _MOST_SIFTED, 3)
        rivals = self._promising(rivals, _SIFTING, _MOST_COSTLY, 1)
        costly = []
        for at, answer in sorted(self._tried(rivals, _CONFIRMING).items()):
            made, better = answer[:, :, self._mover(at), SHARE].T
            loss = mean(better - made, "rate_difference", len(rivals))
            if loss.low > 0 and loss.value >= _LEAST_COST:
                self._match.set_state(self._states[at])
                words = Narrator(self._match, None).words(rivals[at][0])
                costly.append(CostlyMove(at + 1, self._mover(at), words, loss))
        return costly
