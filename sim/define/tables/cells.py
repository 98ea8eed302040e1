"""Works out what a column holds: numbers, yes and no, or else words."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import ascii_punctuation
from meeplesim._src.sim.define.tables.files import Uncomputed

LARGEST_NUMBER = 1_000_000
NO_WORD = "none"
"""What an empty cell holds in a column of words."""
_MOST_QUOTED = 3

_YES = {"yes", "y", "true", "t", "wahr", "vrai", "verdadero", "ja", "oui", "✓", "✔", "☑", "✅"}
_NO = {"no", "n", "false", "f", "falsch", "faux", "falso", "nein", "non", "☐"}
_CROSSES = {"x", "×", "✗", "✘", "☒", "❌"}
_UNPRINTED = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff]")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_AMOUNT = re.compile(
    r"([-+]?) ?([^\w\s.,+-]?) ?([-+]?)([\d.,' ]*\d\.?(?:[eE][-+]?\d{1,2})?) ?(\W?)"
)
_DECIMAL = re.compile(r"(?:\d+([.,])?\d*|([.,])\d+)(?:[eE][-+]?\d{1,2})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")

Cells = Mapping[str, Any]
"""A column's cells, under the words that say where each is, such as `row 3 (Oak)`."""


def text_of(cell: Any) -> str:
    text = "" if cell is None else unicodedata.normalize("NFC", str(cell))
    return " ".join(_UNPRINTED.sub(" ", text).split())


def cleaned(cell: Any) -> str | float:
    """A number as the file has it, or else a text. What is neither is refused."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int | float):
        return cell if cell == cell else ""  # pandas puts NaN in an empty cell
    if isinstance(cell, Uncomputed):
        raise InputError(
            "it holds a formula with no saved value; open the file in a spreadsheet program, and "
            "save it from there"
        )
    if not isinstance(cell, str | None):
        raise InputError(f"it holds the date or time {cell}; format it as a number or as text")
    if _SPREADSHEET_ERROR.fullmatch(text := text_of(cell)):
        raise InputError(f"it holds the error {text}")
    return ascii_punctuation(text).replace("\ufe0f", "")


def is_blank(cell: str | float) -> bool:
    return isinstance(cell, str) and not cell.strip("-")


@dataclass(frozen=True)
class _Amount:
    """A number as it was written, such as `-$1,200`."""

    digits: str
    is_negative: bool
    sign: str
    """A currency sign, a percent sign, or nothing."""


def _amount(cell: str | float) -> _Amount | None:
    if not isinstance(cell, str):
        return _Amount(f"{abs(cell):.10f}", cell < 0, "")
    if not (found := _AMOUNT.fullmatch(cell)) or (found[1] and found[3]) or (found[2] and found[5]):
        return None
    sign, digits = found[2] or found[5], found[4].strip()
    if sign and sign != "%" and unicodedata.category(sign) != "Sc":
        return None
    if not (_DECIMAL.fullmatch(digits) or _GROUPED.fullmatch(digits)):
        return None
    return _Amount(digits, "-" in (found[1], found[3]), sign)


def decimal_marks(cells: Collection[Any]) -> set[str]:
    """Those that some text among these cells shows beyond doubt, as `2.5` does and `2.500` not."""
    marks = set()
    for amount in filter(None, (_amount(cell) for cell in cells if isinstance(cell, str))):
        if grouped := _GROUPED.fullmatch(amount.digits):
            marks.add(grouped[2])
        elif decimal := _DECIMAL.fullmatch(amount.digits):
            marks.add(decimal[1] or decimal[2])
    return marks & {".", ","}


def _size(amount: _Amount, marks: Collection[str], has_decimal_commas: bool) -> float:
    digits = amount.digits
    if grouped := _GROUPED.fullmatch(digits):
        separator = grouped[1]
        is_money = amount.sign not in ("", "%")
        if grouped[2] or separator in "' " or digits.count(separator) > 1 or is_money:
            return float(digits.replace(separator, "").replace(",", "."))
        if set(marks) != {separator}:
            whole = digits.replace(separator, "")
            raise InputError(f"{digits} is ambiguous; write {whole}, or decimals as in {digits}0")
    if "," in digits and not has_decimal_commas:
        raise InputError(
            f"{digits} is ambiguous; write a decimal as {digits.replace(',', '.')}, or give each "
            "number of a list its own column"
        )
    return float(digits.replace(",", "."))


def _numbers(column: str, cells: Cells, has_decimal_commas: bool) -> tuple[float, ...]:
    """Every cell is blank or an amount. A blank is 0, and 50% is 0.5."""
    amounts = {at: amount for at, cell in cells.items() if (amount := _amount(cell))}
    marks = decimal_marks(cells.values())
    signs: dict[str, str] = {}
    numbers = dict.fromkeys(cells, 0.0)
    for at, amount in amounts.items():
        try:
            size = _size(amount, marks, has_decimal_commas)
            if not size <= LARGEST_NUMBER:
                raise InputError(f"{cells[at]} is beyond {LARGEST_NUMBER:,}")
            if size:
                signs.setdefault(amount.sign, str(cells[at]))
            if len(signs) > 1 and ("%" in signs or len(signs.keys() - {""}) > 1):
                raise InputError(f"{' and '.join(signs.values())} are not in the same unit")
        except InputError as error:
            raise InputError(f"{at}, {column}: {error}") from None
        size = size / 100 if amount.sign == "%" else size
        numbers[at] = round(-size if amount.is_negative else size, 10)  # a formula's 0.1 * 30 is 3
    if all(number == int(number) for number in numbers.values()):
        return tuple(map(int, numbers.values()))
    return tuple(numbers.values())


def _truths(words: list[str]) -> tuple[bool, ...] | None:
    """Beside a tick or a yes, a cross means no. Beside only blanks or a no, an x means yes."""
    written = {word for word in words if not is_blank(word)}
    if not written <= _YES | _NO | _CROSSES or written in ({"x", "y"}, {"t"}, {"f"}):
        return None
    if written & _YES:
        return tuple(word in _YES for word in words)
    if written & _CROSSES - {"x"}:
        return None
    return tuple(word == "x" for word in words)


def cleaned_column(column: str, cells: Cells) -> dict[str, str | float]:
    found = {}
    for at, cell in cells.items():
        try:
            found[at] = cleaned(cell)
        except InputError as error:
            raise InputError(f"{at}, {column}: {error}") from None
    return found


def not_numbers(cells: Cells) -> str:
    """The first cells that keep a column from being numbers, or else nothing."""
    odd = {
        cell: at
        for at, cell in reversed(list(cells.items()))
        if not (is_blank(cell) or _amount(cell))
    }
    in_order = [cell for cell in dict.fromkeys(cells.values()) if cell in odd]
    return ", ".join(f"{cell!r} in {odd[cell]}" for cell in in_order[:_MOST_QUOTED])


def read_column(column: str, cells: Cells, has_decimal_commas: bool) -> tuple[Any, ...]:
    """The values of cleaned cells: whole numbers, fractions, truths, or words in lower case."""
    if not not_numbers(cells) and not all(map(is_blank, cells.values())):
        return _numbers(column, cells, has_decimal_commas)
    words = [
        f"{cell:g}" if isinstance(cell, float) else str(cell).lower() for cell in cells.values()
    ]
    return _truths(words) or tuple(word or NO_WORD for word in words)


def read_counts(cells: Cells, has_decimal_commas: bool) -> tuple[int, ...]:
    cells = cleaned_column("count", cells)
    for at, cell in cells.items():
        amount = _amount(cell)
        if not is_blank(cell) and (amount is None or amount.sign):
            raise InputError(f"{at}, count: {cell!r} is no number of cards")
    counts = _numbers("count", cells, has_decimal_commas)
    for at, count in zip(cells, counts, strict=True):
        if count < 0 or count != int(count):
            raise InputError(f"{at}, count: it must be a whole number from 0 up, not {count:g}")
    return tuple(map(int, counts))


def number_in(cell: Any) -> float | None:
    """What a cell holds, read leniently, for telling a row of totals from a card."""
    try:
        cell = cleaned(cell)
        return _numbers("", {"": cell}, True)[0] if _amount(cell) else None
    except InputError:
        return None
