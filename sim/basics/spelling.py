"""Reads names, values and counts as people type them."""

import codecs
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


_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decoded(contents: bytes) -> str | None:
    """A file's text, or None if it holds none."""
    marked = [encoding for mark, encoding in _MARKS if contents.startswith(mark)]
    if not marked and b"\0" in contents[:2]:
        marked = ["utf-16-be" if contents[0] == 0 else "utf-16-le"]
    # Older Windows programs save in the system's code page, which is taken as the Western one.
    for encoding in marked[:1] or ("utf-8-sig", "cp1252", "latin-1"):
        try:
            text = contents.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text.rstrip("\0"):
            return text.rstrip("\0\x1a")
    return None


def ascii_punctuation(text: str) -> str:
    """The text without what word processors and input methods put in place of ASCII."""
    return text.translate(_TYPOGRAPHY)


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    words = re.sub(r"[-_\s]+", "_", ascii_punctuation(name).strip().casefold())
    return words.replace("color", "colour")


def match_name(name: str, known: Iterable[str], kind: str, where: str = "") -> str:
    """The known name that `name` spells."""
    names = list(known)
    if name in names:
        return name
    for candidate in names:
        if folded(candidate) == folded(str(name)):
            return candidate
    raise unknown(kind, str(name), names, where)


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
        raise InputError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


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
