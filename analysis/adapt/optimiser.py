"""Tunes a strategy's parameters with CMA-ES.

All candidates of a generation play the same deals, so that luck does not rank them; each
generation has new deals, so that no candidate can fit them.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from meeplesim._src.analysis.adapt.search_space import SearchSpace, tunable
from meeplesim._src.analysis.adapt.training import player_file_of
from meeplesim._src.analysis.conduct.head_to_head import among_opponents
from meeplesim._src.analysis.request.arguments import seed_for
from meeplesim._src.analysis.stats.histogram import Histogram
from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.sides import first_sides_seats, first_sides_wins, games_cut_short
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job, Purpose, Tag
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.strategies.lineup import fill_seats

_PLAY_OFF_SHARE = 0.15
_FEWEST_CANDIDATES = 8
_FEWEST_GAMES_A_CANDIDATE, _AMPLE_GAMES_A_CANDIDATE = 200, 4000
_WEIGHT_OF_DECLARED_WINS = 50
_SOFTNESS = 0.25
"""A margin of this many standard deviations counts as about three quarters of a win."""


@dataclass(frozen=True)
class CandidateResult:
    """How the first strategy of a batch fared."""

    win_rate: Moments
    margins: Histogram
    """Its score minus the best other side's, game by game. Without rivals, it is the score."""
    cut_short: int

    def __add__(self, other: "CandidateResult") -> "CandidateResult":
        return CandidateResult(
            self.win_rate + other.win_rate,
            self.margins + other.margins,
            self.cut_short + other.cut_short,
        )


@dataclass(frozen=True)
class Candidate(Purpose[CandidateResult]):
    """The games of one candidate. A study that tunes lists this among its purposes."""

    mark: ClassVar[Tag] = {"summary": "challenge"}
    is_incidental: ClassVar[bool] = True
    generation: int
    """Counted from 1. Generation 0 is the final play-off."""

    def summarise(self, chunk: Sequence[Rows]) -> CandidateResult:
        (rows,) = chunk
        wins = PerDeal(first_sides_wins(rows), first_sides_seats(rows), "rate")
        score = rows.side_means(rows["score"])
        if len(ranked := np.sort(score, axis=0)) > 1:
            score = score - np.where(score == ranked[-1], ranked[-2], ranked[-1])
        margins = Histogram.of(score[rows.of_sides(rows["strategy"]) == 0].round().astype(np.int64))
        return CandidateResult(Moments.of(wins), margins, games_cut_short(chunk))


def merits(results: Sequence[CandidateResult], rules: Rules) -> list[float]:
    """Score each candidate by a smoothed win rate, in which close games count partly.

    That is less noisy than the win rate, and still ranks candidates that never or always win.
    Where the game says who won, the score may mislead, so it counts for little.
    """
    from scipy.special import expit

    pooled = sum((result.margins for result in results[1:]), results[0].margins)
    scale = _SOFTNESS * math.sqrt(np.cov(pooled.values, fweights=pooled.counts, ddof=0)) or 1
    centre = pooled.quantile(0.5) if len(rules.sides) == 1 else 0
    weight_of_wins = 0.25 if rules.game.won is None else _WEIGHT_OF_DECLARED_WINS
    return [
        float(
            np.average(expit((each.margins.values - centre) / scale), weights=each.margins.counts)
        )
        + each.win_rate.estimate().value * weight_of_wins
        for each in results
    ]


@dataclass(frozen=True)
class Tuner:
    """Looks for the best reply to some opponents."""

    runner: Runner
    tables: Sequence[tuple[Rules, Sequence[Entrant]]]
    """Pairs of rules and opponents. A candidate is judged by its mean over these pairs."""
    seed: int

    def _play(self, candidates: Sequence[Entrant], games: float, generation: int) -> list[float]:
        """Play the candidates on the same deals, and return each one's merit."""
        distinct = {candidate.label: candidate for candidate in candidates}
        seed = seed_for(self.seed, generation)
        purpose = Candidate(generation)
        at_each_table = []
        for rules, opponents in self.tables:
            batches = [among_opponents(rules, each, opponents, seed) for each in distinct.values()]
            deals = max(1, int(games / len(self.tables) / len(batches) / len(rules.sides)))
            outcomes = self.runner.run([Job(purpose, (batch,), deals) for batch in batches])
            at_each_table.append(merits([each.summary for each in outcomes], rules))
        means = dict(zip(distinct, np.mean(at_each_table, axis=0).tolist(), strict=True))
        return [means[candidate.label] for candidate in candidates]

    def _evolve(self, space: SearchSpace, games: float) -> list[Entrant]:
        """Run CMA-ES, and return a few finalists near the point where it ended."""
        from cmaes import CMA

        axes = len(space.start)
        population = max(_FEWEST_CANDIDATES, 4 + int(3 * math.log(axes)))
        affordable = int(games / population / _FEWEST_GAMES_A_CANDIDATE)
        ample = int(games / population / _AMPLE_GAMES_A_CANDIDATE)
        generations = max(1, min(affordable, 15 + 3 * axes), ample)
        optimiser = CMA(
            space.start,
            sigma=1.0,
            cov=np.diag(space.steps**2),
            seed=self.seed % 2**32,
            population_size=population,
        )
        centres = []
        for generation in range(1, generations + 1):
            points = [optimiser.ask() for _ in range(population)]
            candidates = [space.entrant_at(point) for point in points]
            found = self._play(candidates, games / generations, generation)
            optimiser.tell([(point, -merit) for point, merit in zip(points, found, strict=True)])
            centres.append(optimiser.mean.copy())
        # Noise keeps the centre wandering round the optimum, so its average is often nearer.
        settled = np.mean(centres[len(centres) // 2 :], axis=0)
        return [*map(space.entrant_at, (settled, centres[-1])), candidates[int(np.argmax(found))]]

    def tuned(
        self, entrant: Entrant, params: Mapping[str, Option], budget: int, *, must_beat: bool
    ) -> Entrant:
        """Return the best variation of the entrant that `budget` games can find.

        With `must_beat`, the entrant itself joins the play-off, and is returned if it wins.
        """
        finalists = self._evolve(SearchSpace(entrant, params), budget * (1 - _PLAY_OFF_SHARE))
        finalists = ([entrant] if must_beat else []) + finalists
        return finalists[int(np.argmax(self._play(finalists, budget * _PLAY_OFF_SHARE, 0)))]


def free_parameters(entrant: Entrant) -> dict[str, Option]:
    """Return the parameters that retuning may change. Those that the user set stay fixed."""
    if player_file_of(entrant):  # only training adapts it
        return {}
    return {name: option for name, option in tunable(entrant).items() if name not in entrant.given}


def retuned(
    runner: Runner, rules: Rules, entrants: Sequence[Entrant], budget: int, seed: int
) -> list[Entrant]:
    """Tune each entrant in one of its seats, against the untuned others.

    They share the budget equally. Different entrants stay different, and equal ones equal.
    """
    lineup = fill_seats(entrants, rules.players)
    labels = [entrant.label for entrant in lineup]
    found = dict(zip(labels, lineup, strict=True))
    free = [label for label, entrant in found.items() if free_parameters(entrant)]
    for number, label in enumerate(free):
        seat = labels.index(label)
        tuner = Tuner(runner, [(rules, lineup[seat + 1 :] + lineup[:seat])], seed_for(seed, number))
        params = free_parameters(lineup[seat])
        best = tuner.tuned(lineup[seat], params, budget // len(free), must_beat=True)
        if all(best.label != other.label for other in found.values()):
            found[label] = best
    return [found[entrant.label] for entrant in entrants]
