"""The result of `review`: a card for each question, and the studies as its chapters."""

from dataclasses import replace
from functools import cached_property

from meeplesim._src.analysis.conduct.plan import parsed
from meeplesim._src.analysis.experiments.result import PARTIAL, Experiments
from meeplesim._src.analysis.experiments.review import design_cards, notes, play_cards, seat_cards
from meeplesim._src.analysis.experiments.review.notes import ReviewNotes
from meeplesim._src.analysis.experiments.review.panel_study import PanelStudy
from meeplesim._src.analysis.experiments.review.studies import ReviewStudies
from meeplesim._src.analysis.findings.players import about_players, figure_source
from meeplesim._src.analysis.findings.provenance import assumed_line
from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.output.cards import Card, verdicts_table
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable

_ON_THE_PANEL = (
    "The panel is the strongest of them, with others that taught themselves separately. A card "
    "that names a weaker player can have other figures than the rest."
)
_CARD_MAKERS = [
    play_cards.chance,
    seat_cards.sides,
    seat_cards.roles,
    seat_cards.beginners,
    play_cards.skill,
    play_cards.closeness,
    design_cards.routes,
    design_cards.moves,
    design_cards.options,
    play_cards.soundness,
    design_cards.assumed,
]


class Review(Experiments):
    """The result of `review`. `result["Moves"]` is one study's own."""

    verdicts = Tabled("Each question's status, answer and advice, and the command to run next.")
    seats = Tabled("Each seat's win rate at each player count, with all its uncertainty.")
    moves = Tabled("Each kind of move's verdict, and the results of its challengers.")

    @cached_property
    def _review(self) -> ReviewStudies:
        return ReviewStudies(self._studies, parsed(ReviewNotes, self._index.notes))

    def _cards(self) -> list[Card]:
        cards = [card for ask in _CARD_MAKERS for card in ask(self._review)]
        return [replace(c, chart=None) if c.chart and c.chart.is_flat else c for c in cards]

    @property
    def _games(self) -> int:
        return super()._games + sum(each.games for each in self._review.inquiries.values())

    def _warnings(self) -> list[str]:
        """Return only the warnings that affect every verdict. The chapters have the others."""
        index = self._index
        warnings = [PARTIAL] if index.partial else []
        warnings += [f"{name} was left out: {why}" for name, why in index.left_out.items()]
        if seats := self._studies.get(notes.SEATS):
            warnings += seats.warnings
        return warnings

    def _subtitle(self) -> str:
        parts = [f"{counted(self._games, 'game')} by computer players"]
        if seats := self._studies.get(notes.SEATS):
            if len(seats._base_setups()) > 1:
                rest = self._review.notes.players
                parts.append(f"wins and closeness with {seats._players_text}, the rest with {rest}")
            else:
                parts.append(seats._players_text)
            parts += seats._changed_rules
        return "; ".join([*parts, f"seed {self._index.seed}."])

    def _tables_of_the_panel(self) -> list[ResultTable]:
        seats = self._studies.get(notes.SEATS)
        tables = {table.name: table for table in seats._document.tables} if seats else {}
        return [
            ResultTable(name, tables[theirs].rows if theirs in tables else [])
            for name, theirs in (("seats", "seats"), ("moves", "trials"))
        ]

    def _compose(self) -> Document:
        whole = super()._compose()
        cards = self._cards()
        tables = [
            replace(t, in_terminal=False, in_report=False)
            for t in (verdicts_table(cards), *self._tables_of_the_panel(), *whole.tables)
        ]
        advice = "--report FILE.html shows the evidence"
        panel = self._review.get(notes.SEATS, PanelStudy)
        if panel and panel._notes.has_trained and self._review.notes.folder is None:
            advice += ", and --out DIR also keeps the trained player for other commands"
        seats = self._studies.get(notes.SEATS)
        played = [setup for study in self._studies.values() for setup in study._base_setups()]
        return replace(
            whole,
            title=f"{self._index.title}: a review"
            + (" (partial results)" if self._index.partial else ""),
            subtitle=self._subtitle(),
            warnings=self._warnings(),
            findings=[card.sentence for card in cards],
            sections=[Section("Verdicts", tables)],
            footer=[
                *(assumed_line(seats._base_setups()) if seats else []),
                f"{advice}.",
                *whole.footer,
            ],
            cards=cards,
            about_players=f"{about_players(played)} {_ON_THE_PANEL}" if played else "",
            source=figure_source(played, self._games) if played else "",
        )
