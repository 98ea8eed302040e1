"""The result of `review`: a card for each question, and the studies as its chapters."""

from dataclasses import replace
from functools import cached_property

from meeplesim._src.analysis.conduct.run import parsed
from meeplesim._src.analysis.conduct.wording import players_heading, settings_text
from meeplesim._src.analysis.experiments.result import PARTIAL, Experiments
from meeplesim._src.analysis.experiments.review import notes, of_design, of_play
from meeplesim._src.analysis.experiments.review.dossier import Dossier, player_of
from meeplesim._src.analysis.experiments.review.notes import ReviewNotes
from meeplesim._src.analysis.experiments.review.second_opinion import on_players, opinions
from meeplesim._src.analysis.findings.players import about_players, figure_source
from meeplesim._src.analysis.findings.provenance import assumed_line
from meeplesim._src.analysis.findings.sentences import counted, joined
from meeplesim._src.analysis.output.cards import Card, verdicts_table
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled

_ASKED = [of_play.chance, of_play.sides, of_play.roles, of_play.skill, of_play.closeness]
_ASKED += [of_design.routes, of_design.moves, of_design.options]


class Review(Experiments):
    """The result of `review`. `result["Moves"]` is one study's own."""

    verdicts = Tabled("Each question's answer and figures, its study, and the command to run next.")

    @cached_property
    def _dossier(self) -> Dossier:
        return Dossier(self._studies, parsed(ReviewNotes, self._index.notes))

    def _cards(self) -> list[Card]:
        dossier, found = self._dossier, opinions(self._dossier)
        disputed = {opinion.topic for opinion in found if opinion.differs}
        cards = [
            replace(card, explanation=f"{card.explanation} It depends on the players.")
            if card.chart and card.chart.name in disputed
            else card
            for ask in _ASKED
            for card in ask(dossier)
        ]
        cards += [*on_players(dossier, found), *of_design.assumed(dossier)]
        return [replace(c, chart=None) if c.chart and c.chart.is_flat else c for c in cards]

    def _warnings(self) -> list[str]:
        """The rest are in the chapters. These bear on every verdict."""
        index, studies = self._index, self._studies
        warnings = [PARTIAL] * index.partial
        warnings += [f"{name} was left out: {why}" for name, why in index.left_out.items()]
        if seats := studies.get(notes.SEATS):
            warnings += seats.warnings
            if player_of(seats) == "random":
                warnings.append(
                    "No better player than random was found, so the verdicts describe random play."
                )
        return warnings + (studies[notes.TRAINING].warnings if notes.TRAINING in studies else [])

    def _subtitle(self) -> str:
        parts = [counted(self._games, "game")]
        if seats := self._studies.get(notes.SEATS):
            again = self._studies.get(notes.SEATS_AGAIN)
            parts[0] += f" by {joined([player_of(each) for each in (seats, again) if each])}"
            if len(setups := seats._base_setups()) > 1:
                rest = self._dossier.notes.players
                parts.append(
                    f"wins and closeness with {players_heading(setups)}, the rest with {rest}"
                )
            else:
                parts.append(players_heading(setups))
            common = seats._common
            parts += [*common.variants, *filter(None, [common.rules]), *settings_text(common.set)]
        return "; ".join([*parts, f"seed {self._index.seed}."])

    def _compose(self) -> Document:
        whole, cards = super()._compose(), self._cards()
        tables = [
            replace(t, in_terminal=False, in_report=False)
            for t in (verdicts_table(cards), *whole.tables)
        ]
        advice = "--report FILE.html shows the evidence"
        if notes.TRAINING in self._studies and self._dossier.notes.folder is None:
            advice += ", and --out DIR also keeps the trained player for other commands"
        setups = [
            study._base_setups() for name, study in self._studies.items() if name == notes.SEATS
        ]
        played = [setup for study in self._studies.values() for setup in study._base_setups()]
        return replace(
            whole,
            title=f"{self._index.title}: a review" + " (partial results)" * self._index.partial,
            subtitle=self._subtitle(),
            warnings=self._warnings(),
            findings=[card.sentence for card in cards],
            sections=[Section("Verdicts", tables)],
            footer=[
                *(line for each in setups for line in assumed_line(each)),
                f"{advice}.",
                *whole.footer,
            ],
            cards=cards,
            about_players=about_players(played) if played else "",
            source=figure_source(played, self._games) if played else "",
            chapters={
                name: replace(each, sections=each.sections[:1])
                if name == notes.SEATS_AGAIN
                else each
                for name, each in whole.chapters.items()
            },
        )
