"""The kinds of chart, as data. `analysis.output.drawing` turns them into figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.stats.estimates import Estimate
from analysis.stats.histogram import Histogram


@dataclass(frozen=True)
class Chart:
    name: str
    """What `result.plot` calls it."""
    title: str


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


@dataclass(frozen=True)
class Panels(Chart):
    """Forest plots, one below the other, each with its own scale."""

    panels: Sequence[Intervals]


@dataclass(frozen=True)
class Curves(Chart):
    """Estimates along a numeric or named axis, with their intervals as bands."""

    series: Mapping[str, Sequence[tuple[float | str, Estimate]]]
    x_axis: str
    y_axis: str
    reference: float | None = None
    reference_label: str = ""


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
