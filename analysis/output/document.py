"""What a result has to say, in the order in which a reader meets it."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.output.charts import Chart
from analysis.output.tables import Table


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Table | Chart]
    intro: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str = ""
    warnings: Sequence[str] = ()
    findings: Sequence[str] = ()
    sections: Sequence[Section] = ()
    assumed: Sequence[str] = ()
    """The assumed rules that the results rest on, each as a sentence."""
    footer: Sequence[str] = ()
    """Closing lines for the terminal."""
    seed: int | None = None
    command: str = ""

    @property
    def tables(self) -> list[Table]:
        parts = (part for section in self.sections for part in section.parts)
        return [part for part in parts if isinstance(part, Table)]

    @property
    def charts(self) -> list[Chart]:
        parts = (part for section in self.sections for part in section.parts)
        return [part for part in parts if isinstance(part, Chart)]
