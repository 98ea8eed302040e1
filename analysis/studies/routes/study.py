"""`routes`: which ways of scoring can win, at each player count?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from meeplesim._src.analysis.adapt.arguments import Adapting, Count, read_repeats
from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.conduct.wording import players_heading, subtitle
from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.output.charts import Chart, HeatMap, Intervals, Mark, by_count
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.request.arguments import listed
from meeplesim._src.analysis.stats.repeats import pooled
from meeplesim._src.analysis.studies.routes import evidence
from meeplesim._src.analysis.studies.routes.evidence import READING, Route
from meeplesim._src.analysis.studies.routes.notes import (
    Leaning,
    RoutesArguments,
    RoutesNotes,
    Surveying,
)
from meeplesim._src.analysis.studies.routes.plan import play_routes
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import match_name, parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Number

_LEAN = Number(2.0, 1.1, 100.0, help="")


def win_rates_chart(routes: Sequence[Route]) -> Intervals:
    """Of one player count."""
    marks = [Mark(route.name, route.win_rate, "", route.fair_share) for route in routes]
    return Intervals("", "", marks, "win rate when leaning", "fair share")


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

    _command = "routes"
    _purposes = (Surveying, Leaning)
    _usual_games = 20_000
    _own: RoutesArguments
    _notes: RoutesNotes

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        sources: str | Sequence[str] | None = None,
        lean: float | str | None = None,
        budget: Count = None,
        repeats: Count = None,
    ) -> None:
        game = conductor.game
        if conductor.fixed_seats:
            raise InputError("routes seats the players itself; each -s names a member of its panel")
        if len(game.sources) < 2:
            raise InputError(f"{game.name} has under two sources of points, so it has no routes")
        named = (match_name(each, game.sources, "source of points") for each in listed(sources))
        conductor.own = own = RoutesArguments(
            list(dict.fromkeys(named)),
            _LEAN.validated("lean", _LEAN.default if lean is None else lean),
            None if budget is None else parse_count(budget, "budget"),
            read_repeats(repeats),
        )
        conductor.notes = notes = RoutesNotes()
        play_routes(conductor, own, notes)

    @cached_property
    def _routes(self) -> list[Route]:
        return evidence.routes_of(pooled(self._outcomes_of(Leaning)), self._notes.inquiries)

    @cached_property
    def _by_count(self) -> dict[int, list[Route]]:
        return grouped(self._routes, lambda route: route.players)

    def _has_results(self) -> bool:
        return bool(self._routes)

    def _heading(self) -> str:
        return f"routes to victory, {players_heading(self._base_setups())}"

    def _subtitle(self) -> str:
        own = self._own
        each = f"each route after {Adapting(True, own.leaning_games, own.repeats)}"
        lineup = f"a panel, and players who count one source {own.lean:g} times"
        return subtitle(self._run, self._base_setups(), each, lineup)

    def _warnings(self) -> list[str]:
        luck = "The players come from one training, whose luck the intervals leave out."
        return [f"{luck} Use more --repeats."] if self._own.repeats == 1 else []

    def _findings(self) -> list[str]:
        several = len(self._by_count) > 1
        inquiries = {each.players: each for each in self._notes.inquiries}
        told = list(evidence.on_counts(self._routes)) if several else []
        for players, routes in self._by_count.items():
            prefix = f"{players} players: " if several else ""
            told += [
                prefix + each for each in evidence.on_one_count(routes, inquiries.get(players))
            ]
        return told

    def _closing_lines(self) -> list[str]:
        return (
            [telling.meanings([route.finding for route in self._routes if route.finding])]
            if self._notes.inquiries
            else []
        )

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
        shown = ResultTable(
            "",
            [row | {"source": route.name} for row, route in zip(rows, self._routes, strict=True)],
            hidden=["fair_share"],
            signed=["shift"],
            headings={"points": "its points, when balanced", "shift": "when leaning"},
        )
        counts = self._by_count.items()
        charts: list[Chart] = [
            by_count(name, title, {players: draw(each) for players, each in counts})
            for name, title, draw in (
                ("routes", "One leaning player among the panel", win_rates_chart),
                ("shifts", "What a leaning player gains and gives up", _shifts_chart),
            )
        ]
        table = ResultTable("routes", rows, "One leaning player among the panel", READING)
        unshown = ResultTable("shifts", shifts, in_terminal=False, in_report=False)
        return [
            Section("Which routes win", [charts[0], replace(table, shown_as=shown)]),
            Section("What leaning changes", [charts[1], unshown]),
            telling.sources_section(self._notes.inquiries),
            telling.panel_section(self._notes.inquiries, has_wins=True),
        ]


def routes(
    game: str | Game,
    sources: str | Sequence[str] | None = None,
    *,
    lean: float | str | None = None,
    budget: Count = None,
    repeats: Count = None,
    **common: Unpack[StudyArguments],
) -> Routes:
    """Find which sources of points are dominant, viable or dead, and what leaning on each does.

    `routes(game, players="all").routes`

    The verdicts come from a panel of players and its challengers, as in `review`. `strategies`
    join the panel. For each of `sources`, by default the six largest, a player is also trained to
    count each point from it `lean` times, `repeats` times over, and holds one seat among the panel.
    `budget` is the games for training each challenger and each leaning player; the panel's own
    training grows with it. `games` is for each route.
    """
    own = {"sources": sources, "lean": lean, "budget": budget, "repeats": repeats}
    return Routes._perform(game, own, **common)
