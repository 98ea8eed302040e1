"""Gives a review's cards access to its finished studies, and builds their next commands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.conduct.upgrade import NO_PANEL
from meeplesim._src.analysis.experiments.review.notes import (
    PLAYER_FILE,
    SEATS,
    TRAINED,
    ReviewNotes,
)
from meeplesim._src.analysis.experiments.review.panel_study import PanelStudy
from meeplesim._src.analysis.findings.players import figure_source
from meeplesim._src.analysis.findings.sentences import abridged
from meeplesim._src.analysis.output.cards import Card, Command
from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.simulate.study import Simulation
from meeplesim._src.sim.basics.command_line import command_line

Kind = TypeVar("Kind", bound=Study)

MOST_MARKS = 5
_MOST_NAMED = 2
_MORE_GAMES = 4


def without_file_name(text: str) -> str:
    return text.replace(TRAINED, "the trained player")


def player_of(study: Study) -> str:
    label = study._base_setups()[0].labels[0]
    return (
        "a retrained player"
        if getattr(study._arguments, "budget", None)
        else without_file_name(label)
    )


def few(names: Sequence[str]) -> str:
    return abridged(names, _MOST_NAMED)


@dataclass(frozen=True)
class ReviewStudies:
    studies: Mapping[str, Study]
    notes: ReviewNotes

    def get(self, name: str, kind: type[Kind]) -> Kind | None:
        study = self.studies.get(name)
        return study if isinstance(study, kind) and not study._run.partial else None

    @property
    def counts(self) -> list[Summary]:
        """The summary of the panel's games at each player count."""
        study = self.get(SEATS, Simulation)
        return study._summaries if study else []

    @property
    def inquiries(self) -> dict[int, Inquiry]:
        study = self.get(SEATS, PanelStudy)
        return study._inquiries if study else {}

    def doubt(self, players: int) -> str:
        """Return why the games at this count cannot be trusted, or "" if they can."""
        return self.inquiries[players].doubt if self.inquiries else NO_PANEL

    def panel_source(self, inquiry: Inquiry) -> str:
        """The caption of a figure that comes from the panel's trials at one player count."""
        setup = next(each.setup for each in self.counts if each.setup.players == inquiry.players)
        return figure_source([setup], inquiry.games)

    def command(self, label: str, command: str, like: str = "", **own: Any) -> Command:
        """Build a command to suggest, with the review's rules and the player of study `like`."""
        common = self.studies[SEATS]._arguments
        arguments = {"game": common.game, **own}
        player = self.studies[like]._arguments.strategies[-1:] if like in self.studies else []
        if player == [TRAINED]:
            folder = self.notes.folder
            player = [f"learned:file={Path(folder) / PLAYER_FILE}"] if folder else []
        if player and player != [self.notes.usual_player]:
            arguments["strategies"] = player
        rules = {name: getattr(common, name) for name in ("variants", "rules", "set", "load")}
        return Command(label, command_line(command, arguments | rules, ["game"]))

    def unsettled(self, card: Card, reason: str, players: int | None = None) -> Card:
        """Withhold the card's verdict, and suggest a budget that might settle it."""
        budget = _MORE_GAMES * self.notes.budget or None
        advice = "Change nothing on this evidence."
        inquiry = self.inquiries.get(players or self.notes.players)
        if inquiry and inquiry.is_too_large_to_solve:
            advice += " A smaller version of the game, set with --set, may be searched in full."
        if inquiry and inquiry.untrainable:
            advice += " Write a strategy that plays as you would, and compare it with others."
            command = self.command("To rank strategies", "tournament")
        else:
            more = "four times the budget" if budget else "a panel of players"
            advice += f" A review with {more} may settle it."
            own = {"players": players, "budget": budget}
            command = self.command("To try to settle it", "review", SEATS, **own)
        return replace(
            card,
            status="unsettled",
            answer="Unsettled",
            explanation=f"{card.explanation} This is unsettled, because {reason}.".strip(),
            advice=advice,
            command=command,
        )
