"""The kinds of chart, as data. `analysis.output.figures` turns them into figures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.histogram import Histogram


@dataclass(frozen=True)
class Chart:
    name: str
    """The name that `result.plot` takes."""
    title: str
    in_report: bool = field(default=True, kw_only=True)
    source: str = field(default="", kw_only=True)
    """The game, the players and the number of games. By default it is the document's."""

    @property
    def is_flat(self) -> bool:
        """Whether it has nothing to show. A report then leaves it out."""
        return False

    @property
    def interval_note(self) -> str:
        """Says how the figure shows uncertainty."""
        return ""


def _never_varies(estimates: Iterable[Estimate]) -> bool:
    known = [each for each in estimates if each.defined]
    return len({each.value for each in known}) <= 1 and not any(each.error > 0 for each in known)


@dataclass(frozen=True)
class Mark:
    label: str
    estimate: Estimate
    series: str = ""
    """Marks with the same label and different series share a line, in different colours."""
    reference: float | None = None
    """A value to judge it by, such as the fair share or 0."""


@dataclass(frozen=True)
class Intervals(Chart):
    """A forest plot: a line for each label, with a dot or a bar and its interval."""

    marks: Sequence[Mark]
    axis: str
    reference_label: str = ""
    label_axis: str = ""
    bars: bool = False
    band: float = 0
    """Half the width of a shaded band around 0."""
    band_label: str = ""

    @property
    def is_flat(self) -> bool:
        return all(not m.estimate.defined or m.estimate.is_always_zero for m in self.marks)

    @property
    def interval_note(self) -> str:
        return "Whiskers show 95% intervals."


@dataclass(frozen=True)
class Panels(Chart):
    """Several charts of one kind, such as one for each player count."""

    panels: Sequence[Chart]
    same_scale: bool = False

    @property
    def is_flat(self) -> bool:
        return all(panel.is_flat for panel in self.panels)

    @property
    def interval_note(self) -> str:
        return self.panels[0].interval_note if self.panels else ""


def panels_of(chart: Chart) -> Sequence[Chart]:
    return chart.panels if isinstance(chart, Panels) else [chart]


def on_its_own(panel: Chart, whole: Chart) -> Chart:
    """A panel with its figure's title before its own, so that it can be shown alone."""
    if panel is whole or panel.title == whole.title:
        return panel
    title = f"{whole.title}: {panel.title[:1].lower()}{panel.title[1:]}"
    return replace(panel, title=title, source=panel.source or whole.source)


def with_source(chart: Chart, source: str) -> Chart:
    """Return the chart with this source line on it, and on each panel that has none."""
    chart = replace(chart, source=chart.source or source)
    if isinstance(chart, Panels):
        return replace(chart, panels=[with_source(panel, chart.source) for panel in chart.panels])
    return chart


def by_count(name: str, title: str, charts: Mapping[int, Chart]) -> Chart:
    """Combine one chart for each player count into panels. A single chart stays as it is."""
    panels = []
    for count in sorted(charts):
        heading = "1 player" if count == 1 else f"{count} players"
        panels.append(replace(charts[count], name=f"{name}_{count}", title=heading))
    if len(panels) == 1:
        return replace(panels[0], name=name, title=title)
    return Panels(name, title, panels, same_scale=True)


def intervals_by_count(
    name: str,
    title: str,
    marks: Iterable[tuple[int, Mark]],
    axis: str,
    reference_label: str = "",
    **more: Any,
) -> Chart:
    """Return a forest plot for each player count. Each mark comes with its count."""
    groups: dict[int, list[Mark]] = {}
    for players, mark in marks:
        groups.setdefault(players, []).append(mark)
    plots = {
        n: Intervals("", "", each, axis, reference_label, **more) for n, each in groups.items()
    }
    return by_count(name, title, plots)


@dataclass(frozen=True)
class Curves(Chart):
    """Estimates along a numeric or named axis, with their intervals as bands."""

    series: Mapping[str, Sequence[tuple[float | str, Estimate]]]
    x_axis: str
    y_axis: str
    reference: float | None = None
    reference_label: str = ""

    @property
    def is_flat(self) -> bool:
        return all(_never_varies(each for _, each in line) for line in self.series.values())

    @property
    def is_named(self) -> bool:
        """Whether the x axis has words in place of numbers."""
        return any(isinstance(x, str) for line in self.series.values() for x, _ in line)

    @property
    def interval_note(self) -> str:
        has_bands = not self.is_named and any(len(line) > 1 for line in self.series.values())
        return f"{'Bands' if has_bands else 'Whiskers'} show 95% intervals."


@dataclass(frozen=True)
class Distributions(Chart):
    series: Mapping[str, Histogram]
    axis: str
    counted: str = "games"


@dataclass(frozen=True)
class HeatMap(Chart):
    """A grid of estimates, `cells[row][column]`. With a `centre`, the colours diverge from it."""

    cells: Sequence[Sequence[Estimate]]
    rows: Sequence[str]
    columns: Sequence[str]
    row_axis: str
    column_axis: str
    value_axis: str
    centre: float | None = None

    @property
    def is_flat(self) -> bool:
        return _never_varies(cell for row in self.cells for cell in row)

    @property
    def interval_note(self) -> str:
        return "± gives the widest of the cells' 95% intervals."
