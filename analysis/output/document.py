"""What a result has to say, in the order in which a reader meets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from meeplesim._src.analysis.output.cards import Card
from meeplesim._src.analysis.output.charts import Chart, with_source
from meeplesim._src.analysis.output.tables import ResultTable


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[ResultTable | Chart]
    intro: str = ""


@dataclass(frozen=True)
class Document:
    """The content of a result. The terminal, a notebook, a page and JSON each show it."""

    title: str
    subtitle: str = ""
    warnings: Sequence[str] = ()
    findings: Sequence[str] = ()
    """The main results in sentences, the most important first."""
    sections: Sequence[Section] = ()
    assumed: Sequence[str] = ()
    """The assumed rules that the results rest on, each as a sentence."""
    footer: Sequence[str] = ()
    """Closing lines for the terminal."""
    seed: int | None = None
    command: str = ""
    cards: Sequence[Card] = ()
    """A review's cards. If there are any, they are shown in place of the findings."""
    chapters: Mapping[str, "Document"] = field(default_factory=dict)
    """Other results that its page holds, by name."""
    about_players: str = ""
    """A sentence or two on who the computer players are."""
    source: str = ""
    """The game, the players and the number of games. It is printed under every figure that has no
    `source` of its own."""

    @property
    def tables(self) -> list[ResultTable]:
        parts = (part for section in self.sections for part in section.parts)
        return [part for part in parts if isinstance(part, ResultTable)]

    def source_of(self, card: Card) -> str:
        """The line under a card's figure: that of the study which holds its evidence, if any."""
        chapter = self.chapters.get(card.evidence.chapter) if card.evidence else None
        return (chapter or self).source

    @property
    def charts(self) -> list[Chart]:
        charts = [with_source(c.chart, self.source_of(c)) for c in self.cards if c.chart]
        for section in self.sections:
            charts += [part for part in section.parts if isinstance(part, Chart)]
        return [with_source(chart, self.source) for chart in charts]
