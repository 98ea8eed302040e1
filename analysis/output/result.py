"""What every command returns: one document, shown as text, JSON, pandas tables, figures or HTML."""

import json
import os
from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any

from analysis.output.document import Document
from analysis.output.tables import for_json
from sim.basics.errors import InputError
from sim.basics.paths import writable_file, write_text
from sim.basics.spelling import match_name

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Result(ABC):
    """A command's answer. Each of its tables is also an attribute, such as `result.seats`."""

    @abstractmethod
    def _compose(self) -> Document: ...

    def _json_values(self) -> dict[str, Any]:
        """The JSON keys that are no tables. Each is an attribute too."""
        return {}

    @cached_property
    def _document(self) -> Document:
        return self._compose()

    @property
    def findings(self) -> list[str]:
        """The main results, in sentences."""
        return list(self._document.findings)

    @property
    def warnings(self) -> list[str]:
        return list(self._document.warnings)

    @property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Every table by name. An interval is the columns `NAME_low` and `NAME_high`."""
        return {table.name: table.to_frame() for table in self._document.tables}

    @property
    def figures(self) -> list[str]:
        """The names that `plot` takes."""
        return [chart.name for chart in self._document.charts]

    def plot(self, name: str | None = None) -> "Figure":
        """One of the report's figures, by default the first, as a matplotlib figure."""
        from analysis.output.drawing import draw

        if not self.figures:
            raise InputError("this result has no figures")
        chosen = self.figures[0] if name is None else match_name(name, self.figures, "figure")
        return draw(self._document.charts[self.figures.index(chosen)])

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        sentences = {"findings": self.findings, "warnings": self.warnings}
        tables = {table.name: table.rows for table in self._document.tables}
        plain: dict[str, Any] = for_json(self._json_values() | sentences | tables)
        return plain

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_html(self) -> str:
        """The report: one page that needs no other file."""
        from analysis.output.html import as_page

        return as_page(self._document)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        write_text(writable_file(path, "the report"), self.to_html())

    def _show(self, file: Any) -> None:
        from analysis.output.terminal import show

        show(self._document, file)

    def __getattr__(self, name: str) -> Any:
        # A property that fails with AttributeError ends up here too; run it again to show why.
        if name.startswith("_") or hasattr(type(self), name):
            return object.__getattribute__(self, name)
        for table in self._document.tables:
            if table.name == name:
                return table.to_frame()
        if name in self._json_values():
            return self._json_values()[name]
        tables = ", ".join(table.name for table in self._document.tables)
        raise AttributeError(f"this result has no {name!r}; its tables are {tables}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._json_values(), *(t.name for t in self._document.tables)]

    def __repr__(self) -> str:
        from analysis.output.terminal import as_text

        return as_text(self._document)

    def _repr_html_(self) -> str:
        from analysis.output.html import as_fragment

        return as_fragment(self._document)
