"""What a result has to say, in the order in which a reader meets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from meeplesim._src.analysis.output.charts import Chart
from meeplesim._src.analysis.output.tables import ResultTable


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[ResultTable | Chart]
    intro: str = ""


@dataclass(frozen=True)
class Card:
    """A question and its answer, which stands in place of a finding."""

    question: str
    answer: str
    """In a few words."""
    detail: str
    needs_a_look: bool | None
    """None if it is neither good nor bad."""
    chart: Chart | None
    chapter: str
    """Where the evidence is."""
    next_command: str

    @property
    def sentence(self) -> str:
        return f"{self.question} {self.answer}. {self.detail}"


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str = ""
    warnings: Sequence[str] = ()
    findings: Sequence[str] = ()
    """What matters most comes first. So does the chart that shows it."""
    sections: Sequence[Section] = ()
    assumed: Sequence[str] = ()
    """The assumed rules that the results rest on, each as a sentence."""
    footer: Sequence[str] = ()
    """Closing lines for the terminal."""
    seed: int | None = None
    command: str = ""
    cards: Sequence[Card] = ()
    chapters: Mapping[str, "Document"] = field(default_factory=dict)
    """Other results that its page holds, by name."""

    @property
    def tables(self) -> list[ResultTable]:
        parts = (part for section in self.sections for part in section.parts)
        return [part for part in parts if isinstance(part, ResultTable)]

    @property
    def charts(self) -> list[Chart]:
        parts = (part for section in self.sections for part in section.parts)
        on_cards = [card.chart for card in self.cards if card.chart]
        return on_cards + [part for part in parts if isinstance(part, Chart)]
