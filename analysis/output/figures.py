"""Lays a chart out as a figure: for a report, for a notebook, or on a user's own axes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from meeplesim._src.analysis.output.charts import (
    Chart,
    Curves,
    HeatMap,
    Intervals,
    Panels,
    panels_of,
)
from meeplesim._src.analysis.output.drawing import Canvas, draw_on
from meeplesim._src.analysis.output.style import ChartFigure, Look, styled, wrapped
from meeplesim._src.sim.basics.errors import InputError

_WIDE, _NARROW, _HALF = 5.6, 3.9, 3.05
"""In inches. Two wide figures fit across a page, or three narrow ones, or four halves."""
_COMPACT_FONT = 8
_TINY_LABEL, _SHORT_LABEL = 14, 22


def _drawn(
    chart: Chart, all_axes: Sequence[Axes], inches: float, is_compact: bool = False
) -> tuple[list[Canvas], list[float]]:
    """Each panel's canvas, and the height that it wants."""
    series: list[str] = []
    canvases = [Canvas(axes, inches, series, is_compact=is_compact) for axes in all_axes]
    heights = list(map(draw_on, panels_of(chart), canvases))
    if isinstance(chart, Panels) and chart.same_scale:
        way = "y" if isinstance(chart.panels[0], Curves) else "x"
        ends = [end for axes in all_axes for end in getattr(axes, f"get_{way}lim")()]
        for axes in all_axes:
            axes.set(**{f"{way}lim": (min(ends), max(ends))})
    return canvases, heights


def _legend_of(canvases: Sequence[Canvas]) -> dict[str, Any]:
    return {label: key for canvas in canvases for label, key in canvas.legend.items() if label}


def _add_legend(figure: Figure, canvases: Sequence[Canvas], columns: int = 1) -> float:
    """Under so many columns of panels. Returns the height that it takes."""
    if not (entries := _legend_of(canvases)):
        return 0
    room = canvases[0].letters(1.1) * columns
    across = max(1, min(5, room // (max(map(len, entries)) + 6), len(entries)))
    labels = [wrapped(label, room - 8, 2) for label in entries]
    where: dict[str, Any] = {"loc": "outside lower center", "ncols": across, "columnspacing": 1.2}
    figure.legend(entries.values(), labels, fontsize="small", borderpad=0, **where)
    lines = math.ceil(sum(label.count("\n") + 1 for label in labels) / across)
    return canvases[0].line * (1.15 * lines + 0.5)


def _add_title(figure: Figure, canvas: Canvas, title: str, columns: int = 1, **font: Any) -> float:
    """Returns the height that it takes."""
    title = wrapped(title, canvas.letters(0.82) * columns)
    figure.suptitle(title, x=0.01, ha="left", size="medium", **{"weight": "bold"} | font)
    return canvas.line * (1.8 + title.count("\n"))


def _longest_label(chart: Chart) -> int:
    forests = (panel for panel in panels_of(chart) if isinstance(panel, Intervals))
    return max((len(mark.label) for forest in forests for mark in forest.marks), default=0)


def _panel_width(chart: Chart) -> float:
    is_roomy = _longest_label(chart) > _SHORT_LABEL or isinstance(panels_of(chart)[0], HeatMap)
    return _NARROW if isinstance(chart, Panels) and not is_roomy else _WIDE


def _new_figure(inches: float, look: Look) -> ChartFigure:
    figure = ChartFigure(figsize=(inches, 3), layout="constrained")
    figure.look = look
    return figure


def draw(chart: Chart) -> ChartFigure:
    """One figure with all its panels, in the user's style as far as they have set one."""
    panels, inches = panels_of(chart), _panel_width(chart)
    columns = min(len(panels), 2 if len(panels) == 4 or inches == _WIDE else 3)
    with styled("mixed"):
        figure = _new_figure(inches * columns, "mixed")
        grid = figure.add_gridspec(math.ceil(len(panels) / columns), columns)
        all_axes = [figure.add_subplot(grid[place]) for place in range(len(panels))]
        canvases, heights = _drawn(chart, all_axes, inches)
        rows = [max(heights[first:][:columns]) for first in range(0, len(panels), columns)]
        grid.set_height_ratios([row - 2.5 * canvases[0].line for row in rows])
        if isinstance(chart, Panels):
            for canvas, panel in zip(canvases, panels, strict=True):
                title = wrapped(panel.title, canvas.letters(0.55), 2)
                canvas.axes.set_title(title, loc="left", size="medium", pad=4)
            rows = [row + 2.2 * canvases[0].line for row in rows]
        height = sum(rows) + _add_legend(figure, canvases, columns)
        figure.set_figheight(height + _add_title(figure, canvases[0], chart.title, columns))
    return figure


def for_a_page(chart: Chart, place: str) -> list[tuple[str, ChartFigure]]:
    """A figure for each panel, with its description: on a `card`, as the `lead`, or elsewhere."""
    panels, is_compact = panels_of(chart), place == "card"
    inches = _HALF if is_compact else _panel_width(chart)
    in_fours = len(panels) % 4 == 0 and inches == _NARROW and _longest_label(chart) <= _TINY_LABEL
    if panels[1:] and (place == "lead" or in_fours):
        inches = _HALF
    with styled("report", _COMPACT_FONT if is_compact else 9 if inches == _HALF else None):
        figures = [_new_figure(inches, "report") for _ in panels]
        drawn = _drawn(chart, [figure.add_subplot() for figure in figures], inches, is_compact)
        for figure, panel, canvas, height in zip(figures, panels, *drawn, strict=True):
            if panels[1:]:
                height += _add_title(figure, canvas, panel.title, weight="normal")
            elif not is_compact:
                height += _add_title(figure, canvas, chart.title)
            figure.set_figheight(height + _add_legend(figure, [canvas]))
    titles = (", ".join(dict.fromkeys([chart.title, panel.title])) for panel in panels)
    return list(zip(titles, figures, strict=True))


def _divided(axes: Axes, count: int) -> list[Axes]:
    """The axes' place, shared out from the top down. They keep the first part."""
    place = axes.get_subplotspec()
    if place is None:
        raise InputError(f"this figure has {count} panels, so give ax as many axes, in a list")
    grid = place.subgridspec(count, 1)
    axes.set_subplotspec(grid[0])
    return [axes, *(axes.figure.add_subplot(grid[part]) for part in range(1, count))]


def draw_into(chart: Chart, ax: Any) -> Figure:
    """On one of the user's axes, or on one for each panel."""
    all_axes, panels = list(np.ravel(np.array(ax, object))), panels_of(chart)
    if not all_axes or not all(isinstance(each, Axes) for each in all_axes):
        raise InputError("ax must be matplotlib axes, as from plt.subplots()")
    with styled("theirs"):
        if len(all_axes) == 1 < len(panels):
            all_axes = _divided(all_axes[0], len(panels))
        if len(all_axes) < len(panels):
            raise InputError(f"this figure has {len(panels)} panels, and ax only {len(all_axes)}")
        all_axes, figure = all_axes[: len(panels)], all_axes[0].figure.figure
        inches = max(all_axes[0].bbox.width / figure.dpi * 1.25, _NARROW)
        canvases, _ = _drawn(chart, all_axes, inches)
        for canvas, panel in zip(canvases, panels, strict=True):
            canvas.axes.set_title(wrapped(panel.title, canvas.letters(0.7)))
        if entries := _legend_of(canvases):
            all_axes[0].legend(entries.values(), [wrapped(label, 40, 2) for label in entries])
    found: Figure = figure
    return found
