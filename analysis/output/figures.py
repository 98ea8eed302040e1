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
    on_its_own,
    panels_of,
)
from meeplesim._src.analysis.output.drawing import Canvas, draw_on
from meeplesim._src.analysis.output.style import ChartFigure, Look, keep_as_text, styled, wrapped
from meeplesim._src.sim.basics.errors import InputError

# The widths of a panel, in inches.
_WIDE = 5.6
_WIDE_ON_A_PAGE = 4.5  # drawn to be readable on a phone, and enlarged on a desktop
_NARROW = 3.9
_HALF = 3.05

_ENLARGEMENT = 1.2
_PIXELS_PER_INCH = 96
_SMALL_FONT = 9
_CAPTION_SIZE = 0.78
"""As a share of the font size."""
_TINY_LABEL = 14
_SHORT_LABEL = 22
_MOST_CAPTION_LINES = 6
_BEYOND_A_RATE = 3
"""The percentage points that an axis may go past 0 or 100, so that a dot there is whole."""


def _centre(panel: Chart) -> float:
    """Where a panel of rates has its one reference line, in percent; otherwise 0."""
    if not isinstance(panel, Intervals) or panel.bars:
        return 0
    references = {mark.reference for mark in panel.marks if mark.reference is not None}
    are_rates = all(mark.estimate.unit == "rate" for mark in panel.marks)
    return 100 * references.pop() if are_rates and len(references) == 1 else 0


def _share_scale(panels: Sequence[Chart], all_axes: Sequence[Axes]) -> None:
    """Give the panels one range. Win rates get it around their own fair share, which differs."""
    way = "y" if isinstance(panels[0], Curves) else "x"
    centred = list(zip(all_axes, map(_centre, panels), strict=True))
    ends = [end - centre for axes, centre in centred for end in getattr(axes, f"get_{way}lim")()]
    for axes, centre in centred:
        low, high = centre + min(ends), centre + max(ends)
        if centre:
            low = max(low, -_BEYOND_A_RATE)
            high = min(high, 100 + _BEYOND_A_RATE)
        axes.set(**{f"{way}lim": (low, high)})


def _draw_panels(
    chart: Chart, all_axes: Sequence[Axes], inches: float, is_compact: bool = False
) -> tuple[list[Canvas], list[float]]:
    """Draw each panel on its axes. Returns their canvases, and the height that each one wants."""
    series: list[str] = []
    canvases = [Canvas(axes, inches, series, is_compact=is_compact) for axes in all_axes]
    heights = list(map(draw_on, panels_of(chart), canvases))
    for canvas in canvases:
        keep_as_text([*canvas.names, canvas.axes.xaxis.label, canvas.axes.yaxis.label])
    if isinstance(chart, Panels) and chart.same_scale:
        _share_scale(chart.panels, all_axes)
    return canvases, heights


def _legend_entries(canvases: Sequence[Canvas]) -> dict[str, Any]:
    return {label: key for canvas in canvases for label, key in canvas.legend.items() if label}


def _caption(chart: Chart, letters: int, opening: str = "") -> str:
    """Return a caption that names the source of the numbers, and explains the intervals."""
    text = " ".join(filter(None, [opening, chart.source, chart.interval_note]))
    return wrapped(text, int(letters / _CAPTION_SIZE), _MOST_CAPTION_LINES)


def _add_footer(
    figure: Figure, canvases: Sequence[Canvas], caption: str, columns: int = 1
) -> float:
    """Put the legend and the caption under the panels. Returns the inches that they take."""
    line = canvases[0].line
    height = 0.05
    if caption:
        size = _CAPTION_SIZE * line * 60
        place: dict[str, Any] = {"transform": figure.dpi_scale_trans, "va": "bottom"}
        keep_as_text([figure.text(0.05, height, caption, size=size, alpha=0.75, **place)])
        height += _CAPTION_SIZE * line * (caption.count("\n") + 1.3)
    if entries := _legend_entries(canvases):
        room = canvases[0].letters(0.95) * columns
        across = max(1, min(5, room // (max(map(len, entries)) + 5), len(entries)))
        labels = [wrapped(label, room - 6, 2) for label in entries]
        legend = figure.legend(
            entries.values(),
            labels,
            loc="lower center",
            bbox_to_anchor=(figure.get_figwidth() / 2, height),
            bbox_transform=figure.dpi_scale_trans,
            ncols=across,
            columnspacing=1.2,
            handlelength=1.4,
            labelspacing=0.3,
            borderpad=0,
            borderaxespad=0,
        )
        keep_as_text(legend.get_texts())
        lines = math.ceil(sum(label.count("\n") + 1 for label in labels) / across)
        height += line * (1.1 * lines + 0.2)
    return height


def _add_title(figure: Figure, canvas: Canvas, title: str, columns: int = 1, **font: Any) -> float:
    """Add the title, and return its height in inches."""
    title = wrapped(title, canvas.letters(0.82) * columns)
    font = {"weight": "bold"} | font
    keep_as_text([figure.suptitle(title, x=0.01, ha="left", size="medium", **font)])
    return canvas.line * (1.8 + title.count("\n"))


def _set_height(figure: Figure, body: float, footer: float) -> None:
    figure.set_figheight(body + footer)
    share = footer / (body + footer)
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))


def _longest_label(chart: Chart) -> int:
    forests = (panel for panel in panels_of(chart) if isinstance(panel, Intervals))
    return max((len(mark.label) for forest in forests for mark in forest.marks), default=0)


def _panel_width(chart: Chart) -> float:
    needs_room = _longest_label(chart) > _SHORT_LABEL or isinstance(panels_of(chart)[0], HeatMap)
    return _NARROW if isinstance(chart, Panels) and not needs_room else _WIDE


def _new_figure(inches: float, look: Look) -> ChartFigure:
    figure = ChartFigure(figsize=(inches, 3), layout="constrained")
    figure.look = look
    return figure


def draw(chart: Chart) -> ChartFigure:
    """One figure with all its panels, in the user's style as far as they have set one."""
    panels = panels_of(chart)
    inches = _panel_width(chart)
    columns = min(len(panels), 2 if len(panels) == 4 or inches == _WIDE else 3)
    with styled("mixed"):
        figure = _new_figure(inches * columns, "mixed")
        grid = figure.add_gridspec(math.ceil(len(panels) / columns), columns)
        all_axes = [figure.add_subplot(grid[place]) for place in range(len(panels))]
        canvases, heights = _draw_panels(chart, all_axes, inches)
        first = canvases[0]
        rows = [max(heights[start:][:columns]) for start in range(0, len(panels), columns)]
        grid.set_height_ratios([row - 2.5 * first.line for row in rows])
        if isinstance(chart, Panels):
            for canvas, panel in zip(canvases, panels, strict=True):
                title = wrapped(panel.title, canvas.letters(0.55), 2)
                keep_as_text([canvas.axes.set_title(title, loc="left", size="medium", pad=4)])
            rows = [row + 2.2 * first.line for row in rows]
        body = sum(rows) + _add_title(figure, first, chart.title, columns)
        caption = _caption(chart, first.letters(0.95) * columns)
        _set_height(figure, body, _add_footer(figure, canvases, caption, columns))
    return figure


def _width_on_a_page(chart: Chart, place: str) -> float:
    if place == "card":
        return _NARROW
    count = len(panels_of(chart))
    inches = _panel_width(chart)
    fits_in_fours = count % 4 == 0 and inches == _NARROW and _longest_label(chart) <= _TINY_LABEL
    if count > 1 and (place == "lead" or fits_in_fours):
        return _HALF
    return min(inches, _WIDE_ON_A_PAGE)


def for_a_page(chart: Chart, place: str) -> list[tuple[str, ChartFigure, int]]:
    """A separate figure for each panel, with its description and its width in pixels.

    `place` is `card`, `lead` (beside the findings) or `section`.
    """
    panels = panels_of(chart)
    inches = _width_on_a_page(chart, place)
    with styled("report", _SMALL_FONT):
        figures = [_new_figure(inches, "report") for _ in panels]
        all_axes = [figure.add_subplot() for figure in figures]
        canvases, heights = _draw_panels(chart, all_axes, inches, is_compact=place == "card")
        for figure, panel, canvas, height in zip(figures, panels, canvases, heights, strict=True):
            if len(panels) > 1:
                # The page has the whole figure's title, but a panel may be copied out of it.
                height += _add_title(figure, canvas, panel.title, weight="normal")
                caption = _caption(panel, canvas.letters(0.95), f"{chart.title}.")
            else:
                height += _add_title(figure, canvas, on_its_own(panel, chart).title)
                caption = _caption(panel, canvas.letters(0.95))
            _set_height(figure, height, _add_footer(figure, [canvas], caption))
    pixels = round(inches * _PIXELS_PER_INCH * (_ENLARGEMENT if inches == _WIDE_ON_A_PAGE else 1))
    titles = (", ".join(dict.fromkeys([chart.title, panel.title])) for panel in panels)
    return [(title, figure, pixels) for title, figure in zip(titles, figures, strict=True)]


def _divided(axes: Axes, count: int) -> list[Axes]:
    """Split the axes' place into so many rows. The axes keep the first."""
    place = axes.get_subplotspec()
    if place is None:
        raise InputError(f"this figure has {count} panels, so give ax as many axes, in a list")
    grid = place.subgridspec(count, 1, hspace=0.9)
    axes.set_subplotspec(grid[0])
    return [axes, *(axes.figure.add_subplot(grid[part]) for part in range(1, count))]


def _label_axes(canvas: Canvas, title: str, caption: str) -> None:
    """Add a title, and a caption under it, where any layout leaves room for one."""
    size = _CAPTION_SIZE * canvas.line * 60
    pad = 9 + 1.2 * size * len(caption.splitlines())
    heading = canvas.axes.set_title(wrapped(title, canvas.letters(0.7)), pad=pad)
    place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    note = canvas.axes.annotate(
        caption, (0.5, 1), (0, 3), ha="center", va="bottom", size=size, alpha=0.75, **place
    )
    keep_as_text([heading, note])


def draw_into(chart: Chart, ax: Any) -> Figure:
    """Draw on one of the user's axes, or on one for each panel."""
    all_axes = list(np.ravel(np.array(ax, object)))
    panels = panels_of(chart)
    if not all_axes or not all(isinstance(each, Axes) for each in all_axes):
        raise InputError("ax must be matplotlib axes, as from plt.subplots()")
    with styled("theirs"):
        is_divided = len(all_axes) == 1 < len(panels)
        if is_divided:
            all_axes = _divided(all_axes[0], len(panels))
        if len(all_axes) < len(panels):
            raise InputError(f"this figure has {len(panels)} panels, and ax only {len(all_axes)}")
        all_axes = all_axes[: len(panels)]
        figure: Figure = all_axes[0].figure.figure
        inches = max(all_axes[0].bbox.width / figure.dpi * 1.25, _NARROW)
        canvases, _ = _draw_panels(chart, all_axes, inches)
        for place, (canvas, panel) in enumerate(zip(canvases, panels, strict=True)):
            if is_divided and place > 0:
                keep_as_text([canvas.axes.set_title(wrapped(panel.title, canvas.letters(0.7)))])
            else:
                caption = _caption(chart if is_divided else panel, canvas.letters(0.8))
                _label_axes(canvas, on_its_own(panel, chart).title, caption)
        if entries := _legend_entries(canvases):
            labels = [wrapped(label, 40, 2) for label in entries]
            keep_as_text(all_axes[0].legend(entries.values(), labels).get_texts())
    return figure
