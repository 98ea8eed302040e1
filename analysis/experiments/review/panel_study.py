"""The first study of a review. It convenes a panel at each player count, and seats it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Unpack

from meeplesim._src.analysis.adapt.training import player_file_of
from meeplesim._src.analysis.adapt.usage import move_sets
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import counted, players_text
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.panel.convening import Agenda, Panel
from meeplesim._src.analysis.panel.inquiry import Budget, Inquiry
from meeplesim._src.analysis.panel.tables import AtTable, PanelSummary, table_jobs
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.request.declarations import Form, StudyArguments, TableArguments
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.simulate.study import Simulation
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.define.attachments import UNNAMED
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.model import Model
from meeplesim._src.sim.learn.player_file import History, LearnedPlayer, read_player
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner

BY_TABLE = "Table by table"


@dataclass
class PanelNotes:
    inquiries: list[Inquiry] = field(default_factory=list)
    has_trained: bool = False

    def __post_init__(self) -> None:
        self.player = b""
        """The file of the strongest trained member. It is no field, so it is not stored here."""


def _newly_trained(panel: Panel) -> list[LearnedPlayer]:
    """Return the players that this panel trained, the strongest first."""
    files = (player_file_of(member.entrant) for member in panel.members)
    return [read_player(f, panel.rules.game) for f in files if f and str(f).startswith(UNNAMED)]


def _strongest_player(main: Panel, panels: Sequence[Panel]) -> LearnedPlayer | None:
    """Gather the strongest trained player at each count into one file.

    A file has only one teacher, so the main player count decides which teacher that is.
    """
    if not (trained := _newly_trained(main)):
        return None
    models: dict[int, tuple[Model, History]] = {}
    for panel in panels:
        alike = [each for each in _newly_trained(panel) if each.teacher == trained[0].teacher]
        models.update(alike[0].models if alike else {})
    return replace(trained[0], models=models)


class PanelStudy(Simulation):
    """A simulation whose players are a panel. Its intervals include their disagreement."""

    panel = Tabled("The members of the panel, and which of them vote.")
    attacks = Tabled("What a player gains who sets out to exploit the panel.")
    by_table = Tabled("Each seat's win rate at each of the panel's tables.")
    trials = Tabled("Each kind of move: the panel's pick rate, its challengers and the verdict.")
    sources = Tabled("Each source of points: its share, its challengers and the verdict.")

    _purposes = (AtTable,)
    _notes: PanelNotes

    @cached_property
    def _inquiries(self) -> dict[int, Inquiry]:
        played = {outcome.setups[0].players for outcome in self._outcomes}
        return {each.players: each for each in self._notes.inquiries if each.players in played}

    @cached_property
    def _summaries(self) -> list[Summary]:
        by_count = grouped(self._outcomes, lambda outcome: outcome.setups[0].players)
        return [
            PanelSummary.of([outcome.summary[0] for outcome in tables], self._inquiries[players])
            for players, tables in by_count.items()
        ]

    def _base_setups(self) -> list[Setup]:
        return [summary.setup for summary in self._summaries]

    @property
    def _command_line(self) -> str:
        shared = {name: self._run.arguments[name] for name in TableArguments.__annotations__}
        return command_line("review", {"game": self._arguments.game} | shared, ["game"])

    def _subtitle(self) -> str:
        parts = [f"{counted(self._games, 'game')} at the panel's tables", *self._changed_rules]
        return f"{'; '.join(parts)}; seed {self._arguments.seed}."

    def _warnings(self) -> list[str]:
        """Suggest `cooperative=True` only if nobody beats random play, since rivals may draw."""
        is_a_contest = any(each.is_random_beaten for each in self._inquiries.values())
        return [] if is_a_contest else self._on_cooperation()

    def _findings(self) -> list[str]:
        inquiries = self._inquiries.values()
        doubts = [
            f"With {players_text(each.players)}, these figures are unsettled: {each.doubt}."
            for each in inquiries
            if each.doubt
        ]
        panels = [
            f"{players_text(e.players).capitalize()}: {telling.on_panel(e)}" for e in inquiries
        ]
        return [*doubts, *self._told(), *panels]

    def _by_table(self) -> Section:
        rows = [
            {
                "players": outcome.setups[0].players,
                "table": outcome.purpose.tag["table"],
                "seat": seat + 1,
                "win_rate": outcome.summary[0].estimate("seat_win_rate", seat),
            }
            for outcome in self._outcomes
            if outcome.setups[0].has_wins
            for seat in range(outcome.setups[0].players)
        ]
        most = max((row["seat"] for row in rows), default=0)
        wide = [
            {"players": players, "table": table}
            | {f"seat {seat + 1}": "" for seat in range(most)}
            | {f"seat {row['seat']}": str(row["win_rate"]) for row in seats}
            for (players, table), seats in grouped(
                rows, lambda r: (r["players"], r["table"])
            ).items()
        ]
        intro = (
            "Each voter plays against copies of itself, and then all play at mixed tables. These "
            "intervals count only the luck of the deal. Those of the other sections cover the "
            "figure at every table, and for a seat also what an attacker won there."
        )
        table = ResultTable("by_table", rows, shown_as=ResultTable("", wide), in_terminal=False)
        return Section(BY_TABLE, [table], intro)

    def _depicted(self, played: list[Setup]) -> list[Setup]:
        return [summary.setup for summary in self._summaries]

    def _sections(self) -> list[Section]:
        inquiries = list(self._inquiries.values())
        first, *others = super()._sections()
        return [
            first,
            telling.panel_section(inquiries, self._summaries[0].setup.has_wins),
            self._by_table(),
            telling.moves_section(inquiries),
            telling.sources_section(inquiries),
            *others,
        ]


@study()
def panel(
    game: str | Game,
    *,
    budget: Annotated[dict[str, int], Form(stored=dict[str, int])],
    main: Annotated[int, Form(stored=int)],
    **common: Unpack[StudyArguments],
) -> Plan[PanelStudy]:
    """Convene a panel at each player count, and seat it. Only `review` calls this.

    Args:
        budget: The fields of a `Budget`.
        main: The player count at which moves and sources of points are tried.
        games: Games for all the tables at one player count.
    """
    request = StudyRequest(game, common)
    each_count = request.at_each_count(request.rules)
    notes = PanelNotes()

    def play(runner: Runner) -> None:
        panels = {}
        for rules in each_count:
            agenda = Agenda()
            if rules.players == main:
                sources = rules.game.sources
                agenda = Agenda(move_sets(rules), sources if len(sources) > 1 else ())
            found = panels[rules.players] = Panel(request, runner, rules, Budget(**budget), agenda)
            notes.inquiries.append(found.inquiry)
            names = found.inquiry.voters
            runner.run(table_jobs(rules, names, found.voters, request.games, request.seed))
        if player := _strongest_player(panels[main], list(panels.values())):
            notes.player = player.as_bytes()
            notes.has_trained = True

    return Plan(request, play, notes=notes)
