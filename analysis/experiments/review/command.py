"""`review`: the first thing to run on a game."""

import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, Unpack

from meeplesim._src.analysis.adapt.arguments import Count
from meeplesim._src.analysis.conduct.conductor import Conductor
from meeplesim._src.analysis.experiments.index import Index
from meeplesim._src.analysis.experiments.review.notes import PLAYER_FILE, TRAINING, ReviewNotes
from meeplesim._src.analysis.experiments.review.plan import ReviewPlan
from meeplesim._src.analysis.experiments.review.result import Review
from meeplesim._src.analysis.experiments.series import Series, earlier_index
from meeplesim._src.analysis.request.arguments import (
    IN_PYTHON,
    PathLike,
    TableArguments,
    refuse_unknown,
)
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import paths_from, writable_file
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.attachments import supplying
from meeplesim._src.sim.define.game import Game

_SHARED = ("variants", "rules", "set", "load", "plain")


def _trained(plan: ReviewPlan, series: Series) -> bytes:
    """The player's file. Its name in the report does not depend on where it was written."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, experiments = series.folder or Path(scratch), list(plan.training())
        with paths_from(folder):
            series.conduct(experiments)
        plan.heed(training := series.results.get(TRAINING))
        return b"" if training is None else (folder / PLAYER_FILE).read_bytes()


def review(
    game: str | Game,
    *,
    budget: Count = None,
    workers: int | None = None,
    scheduler: Any = None,
    out: PathLike | None = None,
    report: PathLike | None = None,
    **table: Unpack[TableArguments],
) -> Review:
    """Give a verdict on a game: its seats, skill, closeness, routes, moves and options.

    `review(game, report="review.html").verdicts`

    It plays `game` at every player count, or those in `players`, with `master` and with the default
    strategy, or the one in `strategies`. For a game without a `master` it first trains a player.
    `budget` is roughly the games in all; by default about two minutes' worth on two cores. `out`
    is a folder for the studies, the player and the report; the same call again carries on there.
    The other arguments are those of `simulate`. `result["Moves"]` is one study's own result.
    """
    refuse_unknown(table, [*TableArguments.__annotations__, "budget", "workers", "out", "report"])
    games, earlier = None if budget is None else parse_count(budget, "budget"), earlier_index(out)
    given: dict[str, Any] = {**table, "workers": workers}
    given["players"] = "all" if table.get("players") is None else table["players"]
    if earlier and table.get("seed") is None:
        given["seed"] = earlier.seed
    request = Conductor(game, given)
    if len(request.named_entrants) > 1 or request.fixed_seats:
        raise InputError("review seats the players itself; one -s names a player to use")
    if report is not None:
        writable_file(report, "the report")
    arguments = request.arguments() | {"budget": games, "out": out}
    arguments["players"] = None if table.get("players") is None else arguments["players"]
    command = command_line("review", arguments, ["game"]) + IN_PYTHON * request.needs_python
    shared = {name: given[name] for name in _SHARED if name in given}
    plan = ReviewPlan(request, shared | {"game": game, "seed": request.seed}, games)
    folder = None if out is None else os.fspath(out)
    notes = ReviewNotes(plan.players, request.game.default_strategy, folder)
    index = Index("review", request.game.title, request.seed, command, notes=asdict(notes))
    series = Series(index, out, workers, scheduler)

    def conduct() -> None:
        player = _trained(plan, series) if plan.trains else b""
        with supplying({PLAYER_FILE: lambda: player} if player else {}):
            series.conduct(list(plan.studies()))
            series.conduct(list(plan.checks(series.results)))

    return series.concluded(Review, conduct, report)
