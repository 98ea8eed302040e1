"""A review's finished studies, as its cards read them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.experiments.review.notes import (
    PLAYER_FILE,
    SEATS,
    TRAINED,
    ReviewNotes,
)
from meeplesim._src.analysis.output.cards import Card, Command, Link
from meeplesim._src.analysis.output.charts import Chart
from meeplesim._src.sim.basics.command_line import command_line

Kind = TypeVar("Kind", bound=Study)

MOST_MARKS = 5


def plainly(text: str) -> str:
    return text.replace(TRAINED, "the trained player")


def player_of(study: Study) -> str:
    return plainly(study._base_setups()[0].labels[0])


def make_card(
    question: str,
    answer: str,
    explanation: str,
    needs_a_look: bool | None,
    chart: Chart | None,
    chapter: str,
    command: str,
) -> Card:
    return Card(
        topic=chart.name if chart else chapter.lower(),
        question=question,
        status="info" if needs_a_look is None else "look" if needs_a_look else "fine",
        answer=answer,
        explanation=explanation,
        advice="",
        command=Command("To look further", command),
        evidence=Link(chapter=chapter),
        chart=chart,
    )


@dataclass(frozen=True)
class Dossier:
    studies: Mapping[str, Study]
    notes: ReviewNotes

    def get(self, name: str, kind: type[Kind]) -> Kind | None:
        study = self.studies.get(name)
        return study if isinstance(study, kind) and not study._run.partial else None

    def command(self, command: str, like: Study | None = None, **own: Any) -> str:
        """One to run next, under the review's rules, with the player of the study `like`."""
        common = self.studies[SEATS]._common
        arguments = {"game": common.game, **own}
        player = like._base_setups()[0].labels[0] if like else None
        if player == TRAINED:
            folder = self.notes.folder
            player = folder and f"learned:file={Path(folder) / PLAYER_FILE}"
        arguments["strategies"] = None if player == self.notes.usual_player else player
        rules = {name: getattr(common, name) for name in ("variants", "rules", "set", "load")}
        return command_line(command, arguments | rules, ["game"])
