"""What every command returns: one document, shown as text, JSON, pandas tables, figures or HTML."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meeplesim._src.analysis.output.charts import Chart, on_its_own, panels_of
from meeplesim._src.analysis.output.document import Document
from meeplesim._src.analysis.output.tables import for_json
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import replacing, writable_file, write_text
from meeplesim._src.sim.basics.spelling import match_name

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FIGURE_FORMATS = ("svg", "png")


def writable_folder(path: str | os.PathLike[str], what: str) -> Path:
    """Make the folder if need be, check that it can be written to, and return it."""
    folder = Path(path).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        raise InputError(f"cannot write {what} to {folder}: {reason}") from None
    writable_file(folder.absolute() / "probe", what)
    return folder


def _file_names(document: Document) -> Iterator[tuple[str, Chart]]:
    """Yield each chart with a file name that is safe and unique, although it holds users' text."""
    taken = set()
    for prefix, each in (("", document), *document.chapters.items()):
        for chart in each.charts:
            wanted = f"{prefix}-{chart.name}" if prefix else chart.name
            safe = re.sub(r"[^\w-]+", "_", wanted).strip("_")[:60]
            names = chain([safe], (f"{safe}_{number}" for number in count(2)))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            yield name, chart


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

    def plot(self, name: str | None = None, ax: "Axes | Sequence[Axes] | None" = None) -> "Figure":
        """One of the report's figures, by default the first, in your matplotlib style.

        With `ax` it is drawn on your own axes. A figure with several panels takes one for each,
        or divides the one that it is given; a panel can also be asked for by its own name.
        """
        from meeplesim._src.analysis.output.figures import draw, draw_into

        whole = self._document.charts
        if not whole:
            raise InputError("this result has no figures")
        charts = {p.name: on_its_own(p, chart) for chart in whole for p in panels_of(chart)}
        charts |= {chart.name: chart for chart in whole}
        chart = whole[0] if name is None else charts[match_name(name, charts, "figure")]
        return draw(chart) if ax is None else draw_into(chart, ax)

    def save_figures(self, directory: str | os.PathLike[str], format: str = "svg") -> list[Path]:
        """Write every figure into a folder, as "svg" or "png". Returns the files."""
        from meeplesim._src.analysis.output.figures import draw

        kind = match_name(format, FIGURE_FORMATS, "figure format")
        files = []
        folder = writable_folder(directory, "the figures")
        for name, chart in _file_names(self._document):
            files.append(folder / f"{name}.{kind}")
            with replacing(files[-1]) as draft:
                draft.write_bytes(draw(chart).rendered(kind, dpi=200))
        return files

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
        from meeplesim._src.analysis.output.html import as_page

        return as_page(self._document)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        write_text(writable_file(path, "the report"), self.to_html())

    def _show(self, file: Any) -> None:
        from meeplesim._src.analysis.output.terminal import show

        show(self._document, file)

    def _member(self, name: str) -> Any:
        for table in self._document.tables:
            if table.name == name:
                return table.to_frame()
        if name in self._json_values():
            return self._json_values()[name]
        tables = ", ".join(table.name for table in self._document.tables)
        raise AttributeError(f"this result has no {name!r}; its tables are {tables}")

    if not TYPE_CHECKING:  # which would take any name for a member

        def __getattr__(self, name: str) -> Any:
            # A property that fails with AttributeError ends up here too; run it again to show why.
            if name.startswith("_") or hasattr(type(self), name):
                return object.__getattribute__(self, name)
            return self._member(name)

    def __repr__(self) -> str:
        from meeplesim._src.analysis.output.terminal import as_text

        return as_text(self._document)

    def _repr_html_(self) -> str:
        from meeplesim._src.analysis.output.html import as_fragment

        return as_fragment(self._document)
