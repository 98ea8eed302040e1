"""Draws charts with matplotlib: narrow enough for a phone, and safe for colour-blind readers."""

import io
import logging
import math
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, singledispatch
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.output.charts import Chart, Curves, Distributions, HeatMap, Intervals, Panels
from analysis.stats.estimates import Estimate

# Okabe and Ito's palette. Series also differ in marker or dash, so colour is never the only cue.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
MARKERS = "osD^vPX*<>hp"
DASHES = ("-", "--", "-.", ":")
WIDTH = 5.4
_GREY = "#555555"
_WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")
_MOST_BINS = 60
_BREAKS = re.compile(r"(\s+|(?<=[=,:;_/-])(?=[^\W\d]))")


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"]


@contextmanager
def _style() -> Iterator[None]:
    settings: dict[Any, Any] = {
        "text.parse_math": False,  # users' names are text, even between dollar signs
        "text.usetex": False,
        "svg.fonttype": "none",  # so the browser's fonts supply any character
        "svg.hashsalt": "meeplesim",
        "font.family": _fonts(),
        "font.size": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
        "legend.fontsize": 10,
    }
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with mpl.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class ChartFigure(Figure):
    """A figure that a notebook shows without pyplot."""

    def rendered(self, kind: str) -> bytes:
        image = io.BytesIO()
        with _style():
            self.savefig(
                image, format=kind, dpi=110, metadata={"Date": None} if kind == "svg" else {}
            )
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        return self.rendered("png")


def _wrapped(text: str, width: int, most_lines: int = 3) -> str:
    text = "".join(c if c.isprintable() else " " for c in text)
    if any(unicodedata.east_asian_width(character) in "WF" for character in text):
        width = width * 3 // 5
    wrapper = textwrap.TextWrapper(width)
    wrapper.wordsep_re = _BREAKS
    lines = wrapper.wrap(text)
    if len(lines) > most_lines:
        # Long names that differ tend to do so at the end.
        lines = [*lines[: most_lines - 1], f"…{text[1 - width :]}"]
    return "\n".join(lines)


def _scale(estimates: Sequence[Estimate]) -> tuple[float, str]:
    """What to multiply by, and the unit to put on the axis."""
    unit = next((estimate.unit for estimate in estimates if estimate.defined), "count")
    return {"rate": (100, " (%)"), "rate_difference": (100, " (percentage points)")}.get(
        unit, (1, "")
    )


def _legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Put a legend under the chart, and make the figure taller by as much."""
    entries = {label: handle for label, handle in entries.items() if label}
    if not entries:
        return
    columns = max(1, min(4, 48 // (max(map(len, entries)) + 5)))
    labels = [_wrapped(label, 52, 2) for label in entries]
    lines = math.ceil(sum(label.count("\n") + 1 for label in labels) / columns)
    figure.legend(entries.values(), labels, loc="outside lower center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.24 * lines + 0.1)


@singledispatch
def _draw(chart: Chart, figure: Figure) -> None:
    raise TypeError(f"cannot draw {chart!r}")


def _series_of(*charts: Intervals) -> list[str]:
    return list(dict.fromkeys(mark.series for chart in charts for mark in chart.marks))


def _forest(chart: Intervals, axes: Axes, series: list[str], legend: dict[str, Any]) -> float:
    """Draw one forest plot, add to the legend, and return the inches that its lines need."""
    labels = list(dict.fromkeys(mark.label for mark in chart.marks))
    scale, unit = _scale([mark.estimate for mark in chart.marks])
    ticks = [_wrapped(label, 22) for label in labels]
    most_lines = max((tick.count("\n") + 1 for tick in ticks), default=1)
    line_height = max(0.14 + 0.17 * most_lines, 0.12 + 0.14 * len(series))
    if chart.band:
        reach = chart.band * scale
        legend[chart.band_label] = axes.axvspan(-reach, reach, color="#e9e9e9", zorder=0)
    thickness = 0.76 / max(len(series), 1)
    for mark in chart.marks:
        number, estimate = series.index(mark.series), mark.estimate
        line = labels.index(mark.label)
        y, colour = line + (number - (len(series) - 1) / 2) * thickness, COLOURS[number % 7]
        if mark.reference is not None:
            x = [mark.reference * scale] * 2
            (rule,) = axes.plot(x, [line - 0.5, line + 0.5], color=_GREY, linewidth=1, zorder=1)
            legend[chart.reference_label] = rule
        if not estimate.defined:
            axes.text(0.02, y, "n/a", transform=axes.get_yaxis_transform(), va="center", size=9)
            continue
        if chart.bars:
            handle: Any = axes.barh(y, estimate.value * scale, thickness * 0.9, color=colour)
        else:
            marker = MARKERS[number % len(MARKERS)]
            (handle,) = axes.plot(estimate.value * scale, y, marker, color=colour, markersize=5.5)
        ends = [estimate.low * scale, estimate.high * scale]
        axes.plot(ends, [y, y], color="black" if chart.bars else colour, linewidth=1.6)
        legend.setdefault(mark.series, handle)
    axes.set_yticks(range(len(labels)), ticks)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.grid(axis="x")
    axes.set_xlabel(
        _wrapped(chart.axis + unit, 36 if max(map(len, labels), default=0) > 12 else 50)
    )
    axes.set_ylabel(_wrapped(chart.label_axis, 20))
    return line_height * len(labels)


@_draw.register
def _draw_intervals(chart: Intervals, figure: Figure) -> None:
    legend: dict[str, Any] = {}
    height = _forest(chart, figure.add_subplot(), _series_of(chart), legend)
    figure.set_figheight(max(1.1 + height, 2.0))
    _legend(figure, legend)


@_draw.register
def _draw_panels(chart: Panels, figure: Figure) -> None:
    legend: dict[str, Any] = {}
    grid, heights = figure.add_gridspec(len(chart.panels), hspace=0), []
    for place, panel in enumerate(chart.panels):
        axes = figure.add_subplot(grid[place])
        heights.append(_forest(panel, axes, _series_of(*chart.panels), legend))
        axes.set_title(_wrapped(panel.title, 34, 2), loc="left", size=11, pad=5)
    grid.set_height_ratios(heights)
    figure.set_figheight(0.4 + sum(heights) + 0.95 * len(heights))
    _legend(figure, legend)


@_draw.register
def _draw_curves(chart: Curves, figure: Figure) -> None:
    axes = figure.add_subplot()
    points = [point for series in chart.series.values() for point in series]
    scale, unit = _scale([estimate for _, estimate in points])
    is_named = any(isinstance(x, str) for x, _ in points)
    names = list(dict.fromkeys(str(x) for x, _ in points))
    legend: dict[str, Any] = {}
    for number, (label, series) in enumerate(chart.series.items()):
        x = [names.index(str(place)) if is_named else float(place) for place, _ in series]
        value, low, high = np.array([(e.value, e.low, e.high) for _, e in series]).T * scale
        colour, marker = COLOURS[number % 7], MARKERS[number % len(MARKERS)]
        if is_named or len(x) == 1:
            axes.vlines(x, low, high, color=colour)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        (legend[label],) = axes.plot(
            x, value, color=colour, marker=marker if len(x) <= 30 else "", markersize=5
        )
    if chart.reference is not None:
        rule = axes.axhline(chart.reference * scale, color=_GREY, linewidth=1, linestyle="--")
        legend[chart.reference_label] = rule
    if is_named:
        axes.set_xticks(range(len(names)), [_wrapped(n, max(6, 46 // len(names))) for n in names])
        axes.margins(x=0.15)
    elif all(float(x).is_integer() for x, _ in points):
        axes.xaxis.set_major_locator(
            MaxNLocator(8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        )
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y")
    axes.set(xlabel=_wrapped(chart.x_axis, 50), ylabel=_wrapped(chart.y_axis + unit, 28))
    _legend(figure, legend)


@_draw.register
def _draw_distributions(chart: Distributions, figure: Figure) -> None:
    axes, histograms = figure.add_subplot(), chart.series.values()
    least = min(histogram.quantile(0.0005) for histogram in histograms)
    most = max(histogram.quantile(0.9995) for histogram in histograms)
    # Bins are a multiple of the scores' own step, or some would catch more values than others.
    step = int(np.gcd.reduce(np.concatenate([h.values for h in histograms]) - least)) or 1
    bins = min(_MOST_BINS, max(8, math.isqrt(min(histogram.total for histogram in histograms))))
    width = step * math.ceil((most - least + step) / step / bins)
    edges = np.arange(least, most + width + 1, width) - step / 2
    legend = {}
    for number, (label, histogram) in enumerate(chart.series.items()):
        shares = (
            np.histogram(histogram.values, edges, weights=histogram.counts)[0] / histogram.total
        )
        legend[label] = axes.stairs(
            100 * shares,
            edges,
            color=COLOURS[number % 7],
            fill=len(histograms) == 1,
            linestyle=DASHES[number % len(DASHES)],
            linewidth=1.6 * (len(histograms) > 1),
        )
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    in_steps = f", in steps of {width}" if width > 1 else ""
    axes.set(xlabel=chart.axis + in_steps, ylabel=f"share of {chart.counted} (%)")
    _legend(figure, legend if len(legend) > 1 else {})


def _thinned(labels: Sequence[str], most: int, width: int) -> tuple[range, list[str]]:
    places = range(0, len(labels), math.ceil(len(labels) / most))
    return places, [_wrapped(labels[place], width, 2) for place in places]


@_draw.register
def _draw_heat_map(chart: HeatMap, figure: Figure) -> None:
    axes = figure.add_subplot()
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
    bar = figure.colorbar(image, ax=axes, location="top", aspect=30, ticks=MaxNLocator(5))
    within = f", each to within ± {float(f'{noise:.2g}'):g}" if noise else ""
    bar.set_label(_wrapped(chart.value_axis + unit + within, 40))
    is_crowded = sum(map(len, chart.columns[:12])) + 2 * min(len(chart.columns), 12) > 40
    axes.set_yticks(*_thinned(chart.rows, 14, 18))
    axes.set_xticks(*_thinned(chart.columns, 12, 18), rotation=90 if is_crowded else 0)
    figure.set_figheight(2.3 + 0.36 * min(len(chart.rows), 12) + (1.0 if is_crowded else 0))
    if len(chart.columns) <= 12 and len(chart.rows) <= 14:
        digits = 3 if len(chart.columns) <= 7 else 2
        for (row, column), value in np.ndenumerate(values):
            is_dark = sum(np.asarray(image.to_rgba(np.array(value)))[:3] * (0.3, 0.6, 0.1)) < 0.5
            text = f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"
            text = "" if math.isnan(value) else text.replace("-", "−")
            colour = "white" if is_dark else "black"
            axes.text(column, row, text, ha="center", va="center", size=9, color=colour)
    axes.set(xlabel=_wrapped(chart.column_axis, 40), ylabel=_wrapped(chart.row_axis, 26))


def draw(chart: Chart) -> ChartFigure:
    with _style():
        figure = ChartFigure(figsize=(WIDTH, 3.3), layout="constrained", facecolor="white")
        _draw(chart, figure)
        title = _wrapped(chart.title, 50)
        figure.suptitle(title, x=0.01, ha="left", size=11.5, weight="bold")
        figure.set_figheight(figure.get_figheight() + 0.2 * title.count("\n"))
    return figure
