"""The kinds of chart, as data. `analysis.output.figures` turns them into figures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.histogram import Histogram


@dataclass(frozen=True)
class Chart:
    name: str
    """What `result.plot` calls it."""
    title: str
    in_report: bool = field(default=True, kw_only=True)

    @property
    def is_flat(self) -> bool:
        """Whether it has nothing to show. A report then leaves it out."""
        return False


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


@dataclass(frozen=True)
class Panels(Chart):
    """Several charts of one kind, such as one for each player count."""

    panels: Sequence[Chart]
    same_scale: bool = False

    @property
    def is_flat(self) -> bool:
        return all(panel.is_flat for panel in self.panels)


def panels_of(chart: Chart) -> Sequence[Chart]:
    return chart.panels if isinstance(chart, Panels) else [chart]


def by_count(name: str, title: str, charts: Mapping[int, Chart]) -> Chart:
    """A panel for each player count, in order; or the one chart, if there is one count."""
    panels = [
        replace(charts[count], name=f"{name}_{count}", title=f"{count} player{'s' * (count > 1)}")
        for count in sorted(charts)
    ]
    if len(panels) == 1:
        return replace(panels[0], name=name, title=title)
    return Panels(name, title, panels, same_scale=True)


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


@dataclass(frozen=True)
class Distributions(Chart):
    series: Mapping[str, Histogram]
    axis: str
    counted: str = "games"


@dataclass(frozen=True)
class HeatMap(Chart):
    """`cells[row][column]`. With a `centre`, the colours diverge from it."""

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
