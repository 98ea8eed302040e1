"""Reads names, values and counts as people type them."""

import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from meeplesim._src.sim.basics.errors import InputError, unknown

_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_COUNT = re.compile(
    r"(\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*(?:\.\d+)?(?:e\+?\d{1,2})?)\s*([kmbg]?)", re.ASCII
)


_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
)


_SYNTAX = re.compile(r"""[][(){}<>=,;:.|*#"'/\\]| by """)
_SHIELDS = {ord(sign): 0xF0000 + ord(sign) for sign in "[](){}<>=,;:.|*#\"'/\\ "}
"""Into a range that Unicode keeps for private use."""
_PLAIN_TEXT = re.compile(rb"[ -~\t\r\n]+")


def decoded(contents: bytes, encoding: str | None = None) -> str | None:
    """A file's text, or None if it holds none. By default the encoding is detected."""
    if not encoding and _PLAIN_TEXT.fullmatch(contents):
        encoding = "ascii"  # The detector takes a tenth of a second to load.
    if not encoding:
        import chardet

        encoding = chardet.detect(contents, max_bytes=len(contents) + 1)["encoding"]
    try:
        return contents.decode(encoding or "").lstrip("\ufeff")
    except (UnicodeError, LookupError):
        return None


def ascii_punctuation(text: str) -> str:
    """The text without what word processors and input methods put in place of ASCII."""
    return text.translate(_TYPOGRAPHY)


def shielded(text: str, names: Iterable[str]) -> str:
    """The text with the punctuation inside these names disguised, so that no parser splits them.

    `folded` and `match_name` see through the disguise, and `unshielded` takes it off.
    """
    text = ascii_punctuation(text)
    plain = (ascii_punctuation(name) for name in names)
    for name in sorted((each for each in plain if _SYNTAX.search(each)), key=len, reverse=True):
        pattern = rf"(?<!\w){re.escape(name)}(?!\w)"
        text = re.sub(
            pattern, lambda found: found[0].translate(_SHIELDS), text, flags=re.IGNORECASE
        )
    return text


def unshielded(text: str) -> str:
    return text.translate({shield: sign for sign, shield in _SHIELDS.items()})


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    words = re.sub(r"[-_\s]+", "_", unshielded(ascii_punctuation(name)).strip().casefold())
    return words.replace("color", "colour")


def match_name(name: str, known: Iterable[str], kind: str, where: str = "") -> str:
    """The known name that `name` spells."""
    names = list(known)
    if name in names:
        return name
    # `Draw -1` and `Draw 1` are spelled alike, but `draw -1` is only the first.
    for spelled in (lambda text: unshielded(ascii_punctuation(text)).casefold(), folded):
        for candidate in names:
            if spelled(candidate) == spelled(str(name)):
                return candidate
    raise unknown(kind, unshielded(str(name)), names, where)


def parse_value(text: str) -> Any:
    """A value as in TOML. A bare word, or a list without its brackets, will do too."""
    text = ascii_punctuation(text).strip()
    for attempt in (text, f"[{text}\n]") if "," in text else (text,):
        try:
            parsed = tomllib.loads(f"value = {attempt}")
        except (ValueError, RecursionError):
            continue
        if len(parsed) == 1:
            return parsed["value"]
    return text


def split_setting(text: str) -> tuple[str, str]:
    """The two sides of `NAME=VALUE`."""
    name, equals, value = ascii_punctuation(text).partition("=")
    if not (equals and name.strip() and value.strip()):
        raise InputError(f"{unshielded(text)!r} is not of the form NAME=VALUE")
    return unshielded(name.strip()), unshielded(value.strip())


def format_value(value: Any) -> str:
    """A value as `parse_value` reads it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(format_value, value))}]"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value)


def parse_count(count: int | float | str, what: str = "games") -> int:
    """A positive whole number, also written as 1_000_000, 1,000,000, 1e6, 1M or 50k."""
    found = _COUNT.fullmatch(str(count).strip().lower())
    number = Decimal(re.sub("[,_]", "", found[1])) * _SUFFIXES[found[2]] if found else Decimal(0)
    if not 1 <= number <= 10**15 or number != int(number):
        raise InputError(
            f"{what} must be a whole number from 1 to 1e15, such as 50000, 50k or 1e6, "
            f"not {count!r}"
        )
    return int(number)
