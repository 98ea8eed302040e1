"""How figures look: safe for colour-blind readers, and with users' names kept as text."""

import io
import logging
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal, TypeAlias

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

Look: TypeAlias = Literal["report", "mixed", "theirs"]
"""Whose matplotlib settings apply. A report uses only ours, and a user's own axes only theirs. A
figure in a notebook is mixed: it uses ours wherever the user has set nothing."""

# Okabe and Ito's palette. Series also differ in marker or dash, so colour is never the only cue.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#8C7B6B")
_WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")
_BREAKS = re.compile(r"(\s+|(?<=[=,:;_/-])(?=[^\W\d]))")


_INK = "#1c1c1c"
_DARK_THEME = b"""
@media (prefers-color-scheme: dark) {
  #figure_1 > g > path[style*="fill: #ffffff"], [id^="axes_"] > g > path[style*="fill: #ffffff"] {
    fill: #16191b !important;
  }
  [style*="fill: #1c1c1c"] { fill: #e6e6e3 !important; }
  [style*="stroke: #1c1c1c"] { stroke: #e6e6e3 !important; }
  [style*="stroke: #e4e4e4"] { stroke: #363b3f !important; }
  [style*="fill: #0072b2"] { fill: #3d9be0 !important; }
  [style*="stroke: #0072b2"] { stroke: #3d9be0 !important; }
}
"""
"""Swaps the colours of the look `report`. The background is that of page.css."""


@cache
def _ours() -> dict[Any, Any]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"]
    return {
        "svg.fonttype": "none",  # so the browser's fonts supply any character
        "svg.hashsalt": "meeplesim",
        "font.family": fonts,
        "axes.prop_cycle": cycler(color=_COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#777777",
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
    }


def _settings(look: Look) -> dict[Any, Any]:
    defaults: dict[Any, Any] = {**mpl.rcParamsDefault}
    if look == "report":
        del defaults["backend"]
        inked = ("text.color", "axes.labelcolor", "xtick.color", "ytick.color")
        return defaults | _ours() | dict.fromkeys(inked, _INK)
    untouched = {key for key in _ours() if mpl.rcParams[key] == defaults[key]}
    if mpl.rcParams["font.sans-serif"] != defaults["font.sans-serif"]:
        untouched.discard("font.family")
    return {key: _ours()[key] for key in untouched if look == "mixed"}


@contextmanager
def styled(look: Look, font_size: float | None = None) -> Iterator[None]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    size: dict[Any, Any] = {"font.size": font_size} if font_size else {}
    with mpl.rc_context(_settings(look) | size), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def keep_as_text(texts: Iterable[Text]) -> None:
    """Stop matplotlib from reading users' names as mathematics or TeX.

    This is set on each text and not in the settings, which would also reach the numbers on an
    axis. Those do need mathtext, on a logarithmic scale for example.
    """
    for text in texts:
        text.set_usetex(False)
        if "$" in text.get_text():
            text.set_parse_math(False)


def colour(number: int) -> Any:
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color") or [ink()]
    return colours[number % len(colours)]


def ink() -> Any:
    """Return the colour for reference lines and bands. It shows wherever the text does."""
    return mpl.rcParams["text.color"]


class ChartFigure(Figure):
    """A figure that a notebook shows without pyplot."""

    look: Look = "mixed"

    def rendered(self, kind: str, dpi: int = 110) -> bytes:
        image = io.BytesIO()
        with styled(self.look):
            self.savefig(
                image, format=kind, dpi=dpi, metadata={"Date": None} if kind == "svg" else {}
            )
        return image.getvalue()

    def svg_for_a_page(self) -> bytes:
        """The figure as SVG that follows its page's light or dark theme."""
        return self.rendered("svg").replace(b"</style>", _DARK_THEME + b"</style>", 1)

    def _repr_png_(self) -> bytes:
        return self.rendered("png")


def wrapped(text: str, width: int, most_lines: int = 3) -> str:
    """The text broken into lines of at most `width` letters, and shortened if they are too many."""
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
