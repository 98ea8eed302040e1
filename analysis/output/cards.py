"""The cards of a review. Each asks one question about the game and answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from meeplesim._src.analysis.output.charts import Chart
from meeplesim._src.analysis.output.tables import ResultTable, data_table

Status: TypeAlias = Literal["look", "unsettled", "fine", "info"]

STATUS_NAMES: dict[Status, str] = {
    "look": "Needs a look",
    "unsettled": "Unsettled",
    "fine": "Fine",
    "info": "For information",
}
STATUS_MEANINGS: dict[Status, str] = {
    "look": "the games show a likely problem",
    "unsettled": "these games cannot tell yet",
    "fine": "no problem was found",
    "info": "neither good nor bad",
}
_MOST_URGENT = 3


@dataclass(frozen=True)
class Command:
    """A command line, with a label that says what running it does."""

    label: str
    line: str


@dataclass(frozen=True)
class Link:
    """A place in a report.

    `section` is the title of a section, and `chapter` the name of the study that has it. Without a
    chapter, the section is one of the report's own. Without a section, the link opens the chapter's
    findings.
    """

    section: str = ""
    chapter: str = ""


@dataclass(frozen=True, kw_only=True)
class Card:
    """A question about the game, its answer, and what to do about it."""

    topic: str
    """A fixed word for programs, such as `seats`."""
    question: str
    status: Status
    answer: str
    """A few words, without a full stop."""
    explanation: str
    """A sentence or two with the main figures."""
    advice: str
    """What to try, in words."""
    command: Command | None = None
    details: Sequence[str] = ()
    """Paragraphs on intervals and method. A page keeps them one click away."""
    evidence: Link | None = None
    """A section that shows the figures of the explanation."""
    chart: Chart | None = None
    urgency: float = 0
    """Among cards of one status, those with a higher urgency come first."""

    @property
    def sentence(self) -> str:
        return f"{self.question} {self.answer}. {self.explanation}"


def by_urgency(cards: Sequence[Card]) -> tuple[list[Card], list[Card]]:
    """Split the cards into the few that most need attention, and the others in their own order."""
    open_cards = [card for card in cards if card.status in ("look", "unsettled")]
    open_cards.sort(key=lambda card: (card.status != "look", -card.urgency))
    urgent = open_cards[:_MOST_URGENT]
    return urgent, [card for card in cards if not any(card is each for each in urgent)]


def verdicts_table(cards: Sequence[Card]) -> ResultTable:
    """The cards as the table `verdicts`, for JSON and pandas."""
    rows = [
        {
            "topic": card.topic,
            "question": card.question,
            "status": card.status,
            "answer": card.answer,
            "detail": card.explanation,
            "advice": card.advice,
            "method": " ".join(card.details),
            "needs_a_look": {"look": True, "fine": False}.get(card.status),
            "study": card.evidence.chapter if card.evidence else "",
            "section": card.evidence.section if card.evidence else "",
            "next": card.command.line if card.command else "",
            "next_label": card.command.label if card.command else "",
        }
        for card in cards
    ]
    return data_table("verdicts", rows)
