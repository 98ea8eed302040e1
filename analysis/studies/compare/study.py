"""`compare`: what does a rule change do?"""

import os
from typing import Any, Unpack

from meeplesim._src.analysis.adapt.arguments import Count
from meeplesim._src.analysis.conduct.conductor import StudyArguments
from meeplesim._src.analysis.conduct.own_metrics import Metrics
from meeplesim._src.analysis.request.changes import ChangeSpec
from meeplesim._src.analysis.studies.compare.result import Comparison
from meeplesim._src.analysis.studies.compare.two_runs import compare_runs, names_a_run
from meeplesim._src.sim.define.game import Game
from meeplesim._src.strategies.lineup import StrategySpec

__all__ = ["Comparison", "compare"]


def compare(
    game: str | Game | os.PathLike[str],
    changes: ChangeSpec = (),
    *more_changes: ChangeSpec,
    metrics: Metrics = None,
    nudge: bool = False,
    second_level: StrategySpec | bool | None = None,
    retune: bool = False,
    retrain: bool = False,
    budget: Count = None,
    repeats: Count = None,
    **common: Unpack[StudyArguments],
) -> Comparison:
    """Play each change on the same deals as the base, and rank the changes by what they do.

    `compare(game, ["no-wilds", "joker_points=20"], players="all", seed=1)`
    `compare(game, {"Rich jokers": {"joker_points": 20}, "House": "house.toml"})`
    `compare("run-a", "run-b")`

    Each of `changes` and `more_changes` is a variant, a rules file, options, or a copy of the game.
    `nudge` adds a step down and a step up in every option. `metrics` names the only ones to judge,
    which narrows their intervals. The headline effects are repeated with `second_level` in every
    seat, by default a neighbour on the game's ladder; "none" turns that off.

    `retune` first tunes the line-up to each set of rules, and `retrain` trains a player for each.
    Either is done `repeats` times over, for `budget` games each time, and the intervals include the
    spread between the repeats. The shared arguments describe the base.

    Given the folders of two stored runs of `simulate`, it compares them without playing.
    """
    own: dict[str, Any] = {"metrics": metrics, "nudge": nudge, "second_level": second_level}
    own |= {"retune": retune, "retrain": retrain, "budget": budget, "repeats": repeats}
    every = [changes, *more_changes]
    if isinstance(game, os.PathLike) or (isinstance(game, str) and names_a_run(game)):
        return compare_runs(game, every, own | common)
    return Comparison._perform(game, {"changes": every} | own, **common)
