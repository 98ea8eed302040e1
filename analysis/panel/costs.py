"""Turns an amount of work into numbers of games. Nothing is timed, so that a seed reproduces."""

from collections.abc import Sequence

from meeplesim._src.analysis.panel.inquiry import Budget
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.features import shared_places
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.run.runner import Runner

LEARNED_EFFORT = 6
_PILOT_GAMES = 20
_FEWEST_GAMES = 40

# In microseconds of a typical core.
_A_GAME = 10
_A_DECISION = 0.16
_A_DECISION_IN_TRAINING = 4
_A_PLACE = 0.1
_A_PLACE_IN_TRAINING = 0.3
"""What each place of a board adds to a learned player's decision."""

# In seconds of a typical core, and then the most games, beyond which a tiny game gains nothing.
_A_MEMBER = (60, 600_000)
_AN_ATTACK = (36, 200_000)
"""These two are shared among the player counts."""
_A_CHALLENGER = (7, 60_000)
_A_MEASUREMENT = (0.6, 50_000)
_A_GAME_OF_SEARCH = 0.4
_FEWEST_PLAYOUTS = 250
_MOST_PLAYOUTS = 1000
"""For each decision of `search`."""


def rounded(games: float) -> int:
    return int(float(f"{max(games, _FEWEST_GAMES):.2g}"))


class Costs:
    """What a game costs, from the length of a few games at each player count."""

    def __init__(
        self,
        request: StudyRequest,
        each_count: Sequence[Rules],
        entrants: Sequence[Entrant] | None = None,
    ) -> None:
        batches = [request.batch(each, entrants) for each in each_count]
        jobs = [Job(Measuring(), (batch,), _PILOT_GAMES) for batch in batches]
        pilots = Runner(request.workers).run(jobs)
        lengths = [each.summary[0].estimate("decisions").value for each in pilots]
        self._decisions = sum(lengths) / len(lengths)
        self._counts = len(each_count)
        self._places = shared_places(each_count[0].game)

    def games_to_play(self, seconds: float, effort: float, most: int) -> float:
        a_decision = _A_DECISION * max(effort, 1)
        if effort >= LEARNED_EFFORT:
            a_decision += _A_PLACE * self._places
        return min(1e6 * seconds / (_A_GAME + a_decision * self._decisions), most)

    def games_to_train(self, seconds: float, most: int) -> float:
        a_decision = _A_DECISION_IN_TRAINING + _A_PLACE_IN_TRAINING * self._places
        return min(1e6 * seconds / (_A_GAME + a_decision * self._decisions), most)

    def playouts(self, players: int) -> int:
        """For `search` in one seat, or 0 if the game is too long for it to be worth trying.

        Its cost grows with the square of the game's length.
        """
        moves = self._decisions / players * self._decisions / 2
        affordable = 1e6 * _A_GAME_OF_SEARCH / (_A_DECISION * moves)
        return int(min(affordable, _MOST_PLAYOUTS)) if affordable >= _FEWEST_PLAYOUTS else 0

    def panel_budget(self, scale: float = 1) -> Budget:
        """The usual budget of a panel, times `scale`."""
        games = (
            self.games_to_train(_A_MEMBER[0] / self._counts, _A_MEMBER[1]),
            self.games_to_train(_AN_ATTACK[0] / self._counts, _AN_ATTACK[1]),
            self.games_to_train(*_A_CHALLENGER),
            self.games_to_play(_A_MEASUREMENT[0], LEARNED_EFFORT, _A_MEASUREMENT[1]),
        )
        return Budget(*(rounded(scale * each) for each in games))


def budget_for(
    request: StudyRequest, each_count: Sequence[Rules], challenger: int | None
) -> Budget:
    """The usual budget, or else one that is scaled to give each challenger so many games."""
    costs = Costs(request, each_count)
    if challenger is None:
        return costs.panel_budget()
    return costs.panel_budget(challenger / costs.panel_budget().challenger)
