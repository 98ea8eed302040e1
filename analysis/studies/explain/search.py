"""Finds tips one after another. Each is the one that adds most to those before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import ClassVar, Literal

import numpy as np

from meeplesim._src.analysis.adapt.optimiser import Candidate, merits
from meeplesim._src.analysis.conduct.head_to_head import among_opponents
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.summary import Summaries, summarise
from meeplesim._src.analysis.studies.explain.guesses import Guess, Guesser, Tip
from meeplesim._src.analysis.studies.explain.vocabulary import vocabularies
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job, Purpose, Tag
from meeplesim._src.sim.probes.shadow import ShadowEngine, ShadowLimits
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.strategies.advised import Advised
from meeplesim._src.strategies.like import make_advice

_MOST_GUESSES, _FEWEST_GUESSES = 150, 12
_GAMES_FOR_EACH_GUESS = 5000
_SURVIVING_SHARE = 1 / 3
_FINALISTS = 3
_SHARES = {"guesses": 0.5, "neighbours": 0.4, "trial": 0.1}
"""Each stage's share of the games for one tip."""
_MOST_ROWS, _MOST_DECISIONS = 200_000, 30_000
_MOST_FAILURES = 2
"""It gives up when so many tips in a row have failed their trial."""


@dataclass(frozen=True)
class ComparingPlayers(Purpose[Summaries]):
    """Several players, each in the same seat of the same deals. The first is the baseline."""

    mark: ClassVar[Tag] = {"summary": "pairing"}
    step: Literal["players", "trial", "tips"]
    """The two players that were named, the trial of one tip, or the final measure of all tips."""

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)


def following(rules: Rules, player: Entrant, tips: Sequence[Tip]) -> Entrant:
    """Return the player that follows these tips."""
    if not tips:
        return player
    advice = make_advice(
        never=[tip.rule for tip in tips if tip.use == "never"],
        prefer=[tip.rule for tip in tips if tip.use == "prefer"],
    )
    return Advised.of(rules.game, player, advice)


@dataclass
class TipSearch:
    request: StudyRequest
    runner: Runner
    rules: Rules
    strong: Entrant
    weak: Entrant
    opponents: Sequence[Entrant]
    games_for_a_tip: int
    tips: list[Tip]
    """The tips found so far. `find` appends to this list."""
    _steps: "count[int]" = field(default_factory=lambda: count(1))

    def _with(self, *more: Tip) -> Entrant:
        return following(self.rules, self.weak, [*self.tips, *more])

    def _guesser(self) -> Guesser:
        """Log games of the weak player with the tips so far, and propose tips from them."""
        seed = self.request.fresh_seed(next(self._steps))
        batch = among_opponents(self.rules, self._with(), self.opponents, seed)
        words = vocabularies(self.rules)
        engine = ShadowEngine(batch, self.strong, [each.of_position for each in words])
        slowness = max(1, self.strong.effort)
        games = max(20, int(self.games_for_a_tip / 5 / slowness))
        rows = engine.log(ShadowLimits(min(games, 10_000), _MOST_ROWS, _MOST_DECISIONS))
        return Guesser(self.rules.game, words, rows)

    def _best_first(self, guesses: Sequence[Guess], games: float) -> list[Guess]:
        """Play every guess on the same fresh deals, and return them with the best first."""
        step = next(self._steps)
        seed = self.request.fresh_seed(step)
        jobs = []
        for guess in guesses:
            batch = among_opponents(self.rules, self._with(guess.tip), self.opponents, seed)
            deals = max(2, batch.deals_for(int(games / len(guesses))))
            jobs.append(Job(Candidate(step), (batch,), deals))
        found = merits([each.summary for each in self.runner.run(jobs)], self.rules)
        return [guesses[place] for place in np.argsort(np.negative(found), kind="stable")]

    def _successive_halving(self, guesses: Sequence[Guess], games: float, keep: int) -> list[Guess]:
        sizes = [len(guesses)]
        while sizes[-1] > keep:
            sizes.append(max(keep, int(sizes[-1] * _SURVIVING_SHARE)))
        survivors = list(guesses)
        for size in sizes[1:]:
            survivors = self._best_first(survivors, games / len(sizes[1:]))[:size]
        return survivors

    def _passes_its_trial(self, tip: Tip, games: float) -> bool:
        """Whether it clearly adds to the tips so far, on deals that did not choose it."""
        seed = self.request.fresh_seed(next(self._steps))
        players = (self._with(), self._with(tip))
        batches = tuple(among_opponents(self.rules, each, self.opponents, seed) for each in players)
        deals = max(2, batches[0].deals_for(int(games / 2)))
        (outcome,) = self.runner.run([Job(ComparingPlayers("trial"), batches, deals)])
        before, after = outcome.summary
        return after.difference(before, merit(before.setup), 0).low > 0

    def _next_tip(self) -> Tip | None:
        games = {step: share * self.games_for_a_tip for step, share in _SHARES.items()}
        room = self.games_for_a_tip // _GAMES_FOR_EACH_GUESS
        room = min(max(room, _FEWEST_GUESSES), _MOST_GUESSES)
        guesser = self._guesser()
        guesses = [each for each in guesser.first_guesses(room) if each.tip not in self.tips]
        if not guesses:
            return None
        finalists = self._successive_halving(guesses, games["guesses"], _FINALISTS)
        nearby = [near for each in finalists for near in guesser.neighbours(each, room // 8)]
        guesses = [each for each in dict.fromkeys(finalists + nearby) if each.tip not in self.tips]
        (best,) = self._successive_halving(guesses, games["neighbours"], 1)
        return best.tip if self._passes_its_trial(best.tip, games["trial"]) else None

    def find(self, most: int) -> None:
        failures = 0
        while len(self.tips) < most and failures < _MOST_FAILURES:
            with self.runner.progress(self.games_for_a_tip, "Looking for a tip"):
                tip = self._next_tip()
            if tip is None:
                failures += 1
            else:
                failures = 0
                self.tips.append(tip)
                notices.say(f"Tip {len(self.tips)}: {tip.sentence}")
