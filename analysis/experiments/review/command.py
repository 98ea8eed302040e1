"""`review`: the first thing to run on a game."""

import os
from dataclasses import asdict
from typing import Any, Unpack

from meeplesim._src.analysis.experiments.index import Index
from meeplesim._src.analysis.experiments.review.notes import PLAYER_FILE, SEATS, ReviewNotes
from meeplesim._src.analysis.experiments.review.panel_study import PanelStudy
from meeplesim._src.analysis.experiments.review.plan import ReviewPlan
from meeplesim._src.analysis.experiments.review.result import Review
from meeplesim._src.analysis.experiments.series import Series, earlier_index
from meeplesim._src.analysis.request.arguments import (
    Request,
    StudyRequest,
    refuse_unknown,
)
from meeplesim._src.analysis.request.declarations import PathLike, Quantity, TableArguments
from meeplesim._src.analysis.studies.train.saving import PlayerSaver
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import writable_file
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.attachments import supplying
from meeplesim._src.sim.define.game import Game

_SHARED = ("variants", "rules", "set", "load", "plain")


def _convene(request: Request, plan: ReviewPlan, series: Series) -> bytes:
    """Play the panel's study. Returns the file of its strongest trained player, if it has one."""
    series.conduct([plan.panel_study()])
    panel = series.results[SEATS]
    assert isinstance(panel, PanelStudy)
    plan.choose_players(panel)
    if panel._notes.player and series.folder:
        saver = PlayerSaver(PLAYER_FILE, series.folder / PLAYER_FILE, request.game, None)
        saver.replace_with(panel._notes.player)
    return panel._notes.player


def review(
    game: str | Game,
    *,
    budget: Quantity = None,
    workers: int | None = None,
    scheduler: Any = None,
    out: PathLike | None = None,
    report: PathLike | None = None,
    **table: Unpack[TableArguments],
) -> Review:
    """Give a verdict on a game: its seats, skill, closeness, routes, moves and options.

    `review(game, report="review.html").verdicts`

    A panel of computer players plays `game` at every player count, or at those in `players`. The
    panel has three independently trained players, the game's heuristics, your own strategies and
    any in `strategies`. Challengers then try to prove it wrong, and what they leave in doubt is
    called unsettled. `budget` is roughly the games in all; by default a few minutes' worth on two
    cores. `out` is a folder for the studies, the strongest trained player and the report; the same
    call again carries on there.
    The other arguments are those of `simulate`. `result["Moves"]` is one study's own result.
    """
    refuse_unknown(table, [*TableArguments.__annotations__, "budget", "workers", "out", "report"])
    games = None if budget is None else parse_count(budget, "budget")
    earlier = earlier_index(out)
    given: Any = {**table, "workers": workers}
    given["players"] = "all" if table.get("players") is None else table["players"]
    if earlier and table.get("seed") is None:
        given["seed"] = earlier.seed
    request = StudyRequest(game, given)
    if request.fixed_seats:
        raise InputError("review seats the players itself; each -s names a member of its panel")
    if report is not None:
        writable_file(report, "the report")
    arguments = request.arguments() | {"budget": games, "out": out}
    arguments["players"] = None if table.get("players") is None else arguments["players"]
    command = request.marked(command_line("review", arguments, ["game"]))
    shared = {name: given[name] for name in _SHARED if name in given}
    plan = ReviewPlan(request, shared | {"game": game, "seed": request.seed}, games)
    folder = None if out is None else os.fspath(out)
    notes = ReviewNotes(plan.players, request.game.default_strategy, folder, plan.budget)
    index = Index("review", request.game.title, request.seed, command, notes=asdict(notes))
    series = Series(index, out, workers, scheduler)

    def conduct() -> None:
        player = _convene(request, plan, series)
        with supplying({PLAYER_FILE: lambda: player} if player else {}):
            series.conduct(list(plan.studies()))
            series.conduct(list(plan.checks(series.results)))

    return series.finish(Review, conduct, report)
