"""`routes`: which ways of scoring can win, at each player count?"""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Unpack

from meeplesim._src.analysis.adapt.adapting import Adapting, Repeats, read_repeats
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.output.charts import (
    HeatMap,
    Mark,
    by_count,
    intervals_by_count,
)
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable, data_table
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.panel.convening import Agenda, Panel
from meeplesim._src.analysis.panel.costs import budget_for
from meeplesim._src.analysis.request.arguments import StudyRequest, listed, optional_count
from meeplesim._src.analysis.request.declarations import Form, Quantity, StudyArguments
from meeplesim._src.analysis.stats.repeats import pooled
from meeplesim._src.analysis.studies.routes import evidence
from meeplesim._src.analysis.studies.routes.evidence import READING_NOTE, Route
from meeplesim._src.analysis.studies.routes.jobs import (
    USUAL_LEANING_GAMES,
    Leaning,
    RoutesNotes,
    leaning_jobs,
    playable,
)
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import match_name
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Number
from meeplesim._src.sim.run.runner import Runner

_LEAN = Number(2.0, 1.1, 100.0, help="")


def _shifts_chart(routes: Sequence[Route]) -> HeatMap:
    cells = [[route.shift(other.source) for other in routes] for route in routes]
    names = [route.name for route in routes]
    return HeatMap("", "", cells, names, names, "leans towards", "source", "points gained", 0)


class Routes(Study):
    """The result of `routes`."""

    routes = Tabled("Each source's leaning player: its win rate, its gain and the verdict.")
    shifts = Tabled("The points that each leaning player gains or gives up in each source.")
    sources = Tabled("Each source's share of the panel's points, its challengers and the verdict.")
    panel = Tabled("The members of the panel, and which of them vote.")
    attacks = Tabled("What a player gains who sets out to exploit the panel.")

    _purposes = (Leaning,)
    _notes: RoutesNotes

    @cached_property
    def _routes(self) -> list[Route]:
        return evidence.routes_of(pooled(self._outcomes_of(Leaning)), self._notes.inquiries)

    @cached_property
    def _by_count(self) -> dict[int, list[Route]]:
        return grouped(self._routes, lambda route: route.players)

    def _has_results(self) -> bool:
        return bool(self._routes)

    def _heading(self) -> str:
        return f"routes to victory, {self._players_text}"

    def _subtitle(self) -> str:
        own = self._arguments
        each = f"each route after {Adapting(True, own.budget or USUAL_LEANING_GAMES, own.repeats)}"
        lineup = f"a panel, and players who count one source {own.lean:g} times"
        return self._full_subtitle(each, lineup)

    def _warnings(self) -> list[str]:
        luck = "The players come from one training, whose luck the intervals leave out."
        return [f"{luck} Use more --repeats."] if self._arguments.repeats == 1 else []

    def _findings(self) -> list[str]:
        inquiries = {each.players: each for each in self._notes.inquiries}
        told = list(evidence.on_counts(self._routes)) if len(self._by_count) > 1 else []
        for players, routes in self._by_count.items():
            sentences = evidence.on_one_count(routes, inquiries.get(players))
            told += [self._count_label(players) + each for each in sentences]
        return told

    def _closing_lines(self) -> list[str]:
        findings = [route.finding for route in self._routes if route.finding]
        return [telling.meanings(findings)] if self._notes.inquiries else []

    def _sections(self) -> list[Section]:
        rows: list[dict[str, Any]] = [
            {"players": route.players, "source": route.source}
            | {"win_rate": route.win_rate, "fair_share": route.fair_share}
            | {"points": route.usual_points(route.source), "shift": route.shift(route.source)}
            | {"verdict": route.verdict}
            for route in self._routes
        ]
        shifts = [
            {"players": route.players, "route": route.source, "source": source}
            | {"shift": route.shift(source)}
            for route in self._routes
            for source in route.leaning.setup.game.sources
        ]
        title = "One leaning player among the panel"
        table = ResultTable(
            "routes",
            rows,
            title,
            READING_NOTE,
            hidden=["fair_share"],
            signed=["shift"],
            headings={"points": "its points, when balanced", "shift": "when leaning"},
            formats={"source": telling.source_name},
        )
        marks = [(r.players, Mark(r.name, r.win_rate, "", r.fair_share)) for r in self._routes]
        rates = intervals_by_count("routes", title, marks, "win rate when leaning", "fair share")
        maps = {players: _shifts_chart(each) for players, each in self._by_count.items()}
        gains = by_count("shifts", "What a leaning player gains and gives up", maps)
        return [
            Section("Which routes win", [rates, table]),
            Section("What leaning changes", [gains, data_table("shifts", shifts)]),
            telling.sources_section(self._notes.inquiries),
            telling.panel_section(self._notes.inquiries, has_wins=True),
        ]


@study(without=["fixed_seats"])
def routes(
    game: str | Game,
    sources: Annotated[str | Sequence[str] | None, Form("NAME", list[str])] = None,
    *,
    lean: Annotated[float | str | None, Form("FACTOR", float)] = None,
    budget: Quantity = None,
    repeats: Repeats = None,
    **common: Unpack[StudyArguments],
) -> Plan[Routes]:
    """Find which sources of points are dominant, viable or dead, and what leaning on each does.

    The verdicts come from a panel of players and its challengers, as in `review`. For each source,
    a player is also trained to overvalue it, and then holds one seat among the panel.

    Args:
        sources: The sources of points to try; by default the six largest.
        lean: How many times a leaning player counts each point of its source; 2 by default.
        budget: Games for training each challenger and each leaning player.
        strategies: Players to add to the panel.
        games: Games for each route; 20k by default.

    Returns:
        The tables `routes`, `shifts`, `sources`, `panel` and `attacks`.

    Example:
        ms.routes(game, players="all").routes
    """
    request = StudyRequest(game, common, usual_games=20_000)
    known = request.game.sources
    if len(known) < 2:
        raise InputError(
            f"{request.game.name} has under two sources of points, so it has no routes"
        )
    named = [match_name(each, known, "source of points") for each in listed(sources)]
    named = list(dict.fromkeys(named))
    factor = _LEAN.validated("lean", _LEAN.default if lean is None else lean)
    games = optional_count(budget, "budget")
    training = Adapting(True, games or USUAL_LEANING_GAMES, read_repeats(repeats))
    each_count = request.at_each_count(lambda players: playable(request.rules(players)))
    notes = RoutesNotes()

    def play(runner: Runner) -> None:
        allowance = budget_for(request, each_count, games)
        for rules in each_count:
            panel = Panel(request, runner, rules, allowance, Agenda(sources=named or known))
            notes.inquiries.append(panel.inquiry)
            runner.run(leaning_jobs(request, panel, named, factor, training))

    checked = {"sources": named, "lean": factor, "budget": games, "repeats": training.repeats}
    return Plan(request, play, checked, notes)
