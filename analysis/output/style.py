"""How figures look: safe for colour-blind readers, and with users' names kept as text."""

import io
import logging
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal, TypeAlias

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

Look: TypeAlias = Literal["report", "mixed", "theirs"]
"""Ours whatever the user has set; ours wherever they have set nothing; or only theirs."""

# Okabe and Ito's palette. Series also differ in marker or dash, so colour is never the only cue.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
_WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")
_BREAKS = re.compile(r"(\s+|(?<=[=,:;_/-])(?=[^\W\d]))")
_AS_TEXT: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False}
"""Users' names are text, even between dollar signs."""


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
        return {key: value for key, value in defaults.items() if key != "backend"} | _ours()
    untouched = {key for key in _ours() if mpl.rcParams[key] == defaults[key]}
    if mpl.rcParams["font.sans-serif"] != defaults["font.sans-serif"]:
        untouched.discard("font.family")
    return {key: _ours()[key] for key in untouched if look == "mixed"}


@contextmanager
def styled(look: Look, font_size: float | None = None) -> Iterator[None]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    size: dict[Any, Any] = {"font.size": font_size} if font_size else {}
    with mpl.rc_context(_settings(look) | size | _AS_TEXT), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def colour(number: int) -> Any:
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color") or [ink()]
    return colours[number % len(colours)]


def ink() -> Any:
    """For rules and bands: it shows on any background that the text shows on."""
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

    def _repr_png_(self) -> bytes:
        return self.rendered("png")


def wrapped(text: str, width: int, most_lines: int = 3) -> str:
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
