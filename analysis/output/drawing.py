"""Draws each kind of chart on matplotlib axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from meeplesim._src.analysis.output.charts import Chart, Curves, Distributions, HeatMap, Intervals
from meeplesim._src.analysis.output.style import colour, ink, wrapped
from meeplesim._src.analysis.stats.estimates import Estimate

_MARKERS = "osD^vPX*<>hp"
_DASHES = ("-", "--", "-.", ":")
_MOST_BINS = 60
_ROUND_STEPS = [1, 2, 5, 10]


def _points(size: float | str) -> float:
    return FontProperties(size=size).get_size_in_points()


@dataclass
class Canvas:
    axes: Axes
    inches: float
    """The width of the axes with their labels."""
    series: list[str] = field(default_factory=list)
    """The series' names in the order of their colours, which all the panels of a figure share."""
    legend: dict[str, Any] = field(default_factory=dict)
    is_compact: bool = False
    names: list[Text] = field(default_factory=list)
    """The labels that may hold users' names, besides those of the two axes."""

    def __post_init__(self) -> None:
        # Most ticks are only made when the figure is shown, under whatever style then holds.
        self.axes.tick_params(axis="x", labelsize=_points(mpl.rcParams["xtick.labelsize"]))
        self.axes.tick_params(axis="y", labelsize=_points(mpl.rcParams["ytick.labelsize"]))

    @property
    def line(self) -> float:
        """The inches that a line of text takes."""
        return float(mpl.rcParams["font.size"]) / 60

    def letters(self, share: float) -> int:
        """Return how many letters fit into this share of the width."""
        return max(6, int(share * self.inches / (0.46 * self.line)))

    def number(self, series: str) -> int:
        if series not in self.series:
            self.series.append(series)
        return self.series.index(series)


def _scale(estimates: Sequence[Estimate]) -> tuple[float, str]:
    """What to multiply by, and the unit to put on the axis."""
    unit = next((estimate.unit for estimate in estimates if estimate.defined), "count")
    scales = {"rate": (100, " (%)"), "rate_difference": (100, " (percentage points)")}
    return scales.get(unit, (1, ""))


def _rule() -> dict[str, Any]:
    return {"color": ink(), "alpha": 0.65, "linewidth": 1, "zorder": 1}


@singledispatch
def draw_on(chart: Chart, canvas: Canvas) -> float:
    """Draw the chart, and return the height that it needs in inches, without title or legend."""
    raise TypeError(f"cannot draw {chart!r}")


@draw_on.register
def _draw_intervals(chart: Intervals, canvas: Canvas) -> float:
    axes, legend = canvas.axes, canvas.legend
    labels = list(dict.fromkeys(mark.label for mark in chart.marks))
    series = list(dict.fromkeys(mark.series for mark in chart.marks))
    scale, unit = _scale([mark.estimate for mark in chart.marks])
    ticks = [
        wrapped(label, canvas.letters(0.45), 2 if canvas.is_compact else 3) for label in labels
    ]
    most_lines = max((tick.count("\n") + 1 for tick in ticks), default=1)
    lines = max(most_lines, 0.65 * len(series)) + (0.25 if canvas.is_compact else 0.6)
    if chart.band:
        reach = chart.band * scale
        shade = axes.axvspan(-reach, reach, color=ink(), alpha=0.09, linewidth=0, zorder=0)
        legend[chart.band_label] = shade
    thickness = 0.76 / max(len(series), 1)
    for mark in chart.marks:
        number = canvas.number(mark.series)
        estimate = mark.estimate
        line = labels.index(mark.label)
        y = line + (series.index(mark.series) - (len(series) - 1) / 2) * thickness
        if mark.reference is not None:
            x = [mark.reference * scale] * 2
            (legend[chart.reference_label],) = axes.plot(
                x, [line - 0.5, line + 0.5], "-", **_rule()
            )
        if not estimate.defined:
            place = axes.get_yaxis_transform()
            axes.text(0.02, y, "n/a", transform=place, va="center", size="small")
            continue
        value = estimate.value * scale
        own = colour(number)
        if chart.bars:
            handle: Any = axes.barh(y, value, thickness * 0.9, color=own)
        else:
            (handle,) = axes.plot(value, y, _MARKERS[number % 12], color=own, markersize=5.5)
        ends = [estimate.low * scale, estimate.high * scale]
        axes.plot(ends, [y, y], "-", color=ink() if chart.bars else own, linewidth=1.6)
        legend.setdefault(mark.series, handle)
    axes.set_yticks(range(len(labels)))
    canvas.names += axes.set_yticklabels(ticks)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(5 if canvas.inches > 4.4 else 4, steps=_ROUND_STEPS))
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.grid(True, axis="x")
    axes.grid(False, axis="y")
    taken = max((len(part) for tick in ticks for part in tick.split("\n")), default=0)
    axis = wrapped(chart.axis + unit, max(canvas.letters(0.92) - taken, 12))
    axes.set(xlabel=axis, ylabel=wrapped(chart.label_axis, max(16, 3 * len(labels))))
    least = 2 if canvas.is_compact or not chart.label_axis else 8
    return canvas.line * (max(lines * len(labels), least) + 3 + axis.count("\n"))


@draw_on.register
def _draw_curves(chart: Curves, canvas: Canvas) -> float:
    axes, legend = canvas.axes, canvas.legend
    points = [point for series in chart.series.values() for point in series]
    scale, unit = _scale([estimate for _, estimate in points])
    is_named = chart.is_named
    names = list(dict.fromkeys(str(x) for x, _ in points))
    for label, series in chart.series.items():
        x = [names.index(str(place)) if is_named else float(place) for place, _ in series]
        value, low, high = np.array([(e.value, e.low, e.high) for _, e in series]).T * scale
        number = canvas.number(label)
        own = colour(number)
        marker = _MARKERS[number % len(_MARKERS)] if len(x) <= 30 else ""
        if is_named or len(x) == 1:
            axes.vlines(x, low, high, color=own)
        else:
            axes.fill_between(x, low, high, color=own, alpha=0.2, linewidth=0)
        (legend[label],) = axes.plot(x, value, color=own, marker=marker, markersize=5)
    if chart.reference is not None:
        level = chart.reference * scale
        legend[chart.reference_label] = axes.axhline(level, linestyle="--", **_rule())
    if is_named:
        width = max(6, canvas.letters(0.75) // len(names))
        axes.set_xticks(range(len(names)))
        canvas.names += axes.set_xticklabels([wrapped(name, width) for name in names])
        axes.margins(x=0.15)
    elif all(float(x).is_integer() for x, _ in points):
        axes.xaxis.set_major_locator(
            MaxNLocator(7, integer=True, steps=_ROUND_STEPS, min_n_ticks=1)
        )
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(True, axis="y")
    axes.set_xlabel(wrapped(chart.x_axis, canvas.letters(0.75)))
    axes.set_ylabel(wrapped(chart.y_axis + unit, 14 if canvas.is_compact else 24))
    return canvas.line * (9 if canvas.is_compact else 15)


@draw_on.register
def _draw_distributions(chart: Distributions, canvas: Canvas) -> float:
    axes = canvas.axes
    histograms = chart.series.values()
    least = min(histogram.quantile(0.0005) for histogram in histograms)
    most = max(histogram.quantile(0.9995) for histogram in histograms)
    # Bins are a multiple of the scores' own step, or some would catch more values than others.
    step = int(np.gcd.reduce(np.concatenate([h.values for h in histograms]) - least)) or 1
    bins = min(_MOST_BINS, max(8, math.isqrt(min(histogram.total for histogram in histograms))))
    width = step * math.ceil((most - least + step) / step / bins)
    edges = np.arange(least, most + width + 1, width) - step / 2
    are_several = len(histograms) > 1
    for label, histogram in chart.series.items():
        counts = np.histogram(histogram.values, edges, weights=histogram.counts)[0]
        number = canvas.number(label)
        canvas.legend[label if are_several else ""] = axes.stairs(
            100 * counts / histogram.total,
            edges,
            color=colour(number),
            fill=not are_several,
            linestyle=_DASHES[number % len(_DASHES)],
            linewidth=1.6 if are_several else 0,
        )
    axes.grid(True, axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=_ROUND_STEPS, min_n_ticks=1))
    axis = f"{chart.axis}, in steps of {width}" if width > 1 else chart.axis
    axes.set(xlabel=wrapped(axis, canvas.letters(0.8)), ylabel=f"share of {chart.counted} (%)")
    return canvas.line * 15


def _thinned(labels: Sequence[str], most: int, width: int) -> tuple[range, list[str]]:
    places = range(0, len(labels), math.ceil(len(labels) / most))
    return places, [wrapped(labels[place], width, 2) for place in places]


@draw_on.register
def _draw_heat_map(chart: HeatMap, canvas: Canvas) -> float:
    axes = canvas.axes
    scale, unit = _scale([cell for row in chart.cells for cell in row])
    values = np.array([[cell.value for cell in row] for row in chart.cells]) * scale
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    centre = (known.min() + known.max()) / 2 if chart.centre is None else chart.centre * scale
    margins = (cell.margin * scale for row in chart.cells for cell in row)
    noise = max(filter(math.isfinite, margins), default=0)
    # The scale spans more than the intervals do, so that noise cannot pass for a pattern.
    reach = max(float(np.abs(known - centre).max()), 2 * noise) or 1
    colours = "cividis" if chart.centre is None else "RdBu"
    image = axes.imshow(values, colours, aspect="auto", vmin=centre - reach, vmax=centre + reach)
    bar = axes.figure.colorbar(image, ax=axes, location="top", aspect=30, ticks=MaxNLocator(5))
    within = f", each to within ± {float(f'{noise:.2g}'):g}" if noise else ""
    bar.set_label(wrapped(chart.value_axis + unit + within, canvas.letters(0.65)))
    needed = (max(map(len, chart.columns)) + 1) * min(len(chart.columns), 12)
    is_crowded = needed > canvas.letters(0.65)
    axes.grid(False)
    axes.set_yticks(*_thinned(chart.rows, 14, 18))
    axes.set_xticks(*_thinned(chart.columns, 14, 18), rotation=90 if is_crowded else 0)
    canvas.names += [*axes.get_xticklabels(), *axes.get_yticklabels(), bar.ax.xaxis.label]
    if len(chart.columns) <= 12 and len(chart.rows) <= 14:
        digits = 3 if len(chart.columns) <= 7 else 2
        sign = "%" if unit == " (%)" and len(chart.columns) <= 10 else ""
        for (row, column), value in np.ndenumerate(values):
            is_dark = sum(np.asarray(image.to_rgba(np.array(value)))[:3] * (0.3, 0.6, 0.1)) < 0.5
            text = f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"
            text = "" if math.isnan(value) else text.replace("-", "−") + sign
            shade = "white" if is_dark else "black"
            centred: dict[str, Any] = {"ha": "center", "va": "center", "size": "small"}
            canvas.names.append(axes.text(column, row, text, color=shade, **centred))
    axes.set(xlabel=wrapped(chart.column_axis, 40), ylabel=wrapped(chart.row_axis, 26))
    return canvas.line * (10 + 1.9 * min(len(chart.rows), 12) + (5 if is_crowded else 0))
