"""Splits a list of rules, and makes a parameter of each number in them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import ascii_punctuation
from meeplesim._src.sim.define.options import Integer

_LARGEST = 10**9
_COMPARISON = re.compile(
    r"(?P<name>(?:[^\s,()<>=!\[\]]|\[[^\]]*\])+)\s*(?:<=|>=|==|!=|=|<|>)\s*"
    r"(?P<low>-?\d{1,9})(?:\s*\.\.\s*(?P<high>-?\d{1,9}))?\s*(?=[,)])"
)


def split_rules(text: str) -> list[str]:
    """The rules in `[claim(row=red, round>1), cash]`. The square brackets may be left out."""
    text = ascii_punctuation(text).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    rules = [""]
    depth = 0
    for character in text:
        if character in "([":
            depth += 1
        elif character in ")]":
            depth -= 1
        if character == "," and depth == 0:
            rules.append("")
        else:
            rules[-1] += character
    if depth:
        raise InputError(f"the brackets in {text!r} do not match")
    return [rule.strip().strip("\"'") for rule in rules if rule.strip()]


@dataclass(frozen=True)
class Threshold(Integer):
    """A number in a rule. It takes any value; `low` and `high` only say where `tune` looks."""

    def accepts(self) -> str:
        return "a whole number"

    def _converted(self, value: Any) -> Any:
        return Integer(0, -_LARGEST, _LARGEST, help="")._converted(value)


@dataclass(frozen=True)
class RuleNumber:
    """One number in a list of rules."""

    rule: int
    start: int
    end: int
    option: Threshold


def numbers_in(rules: Sequence[str], taken: Iterable[str]) -> dict[str, RuleNumber]:
    """Each number is named after what it is compared with, such as `cards_played`.

    The ends of a range add `_low` and `_high`. A name that is taken adds `_2`, `_3` and so on.
    """
    numbers: dict[str, RuleNumber] = {}
    used = set(taken)
    for place, rule in enumerate(rules):
        for found in _COMPARISON.finditer(rule):
            stem = re.sub(r"\W+", "_", found["name"]).strip("_")
            ends = (
                {"low": f"{stem}_low", "high": f"{stem}_high"} if found["high"] else {"low": stem}
            )
            for end, wanted in ends.items():
                name = wanted
                copies = 1
                while name in used:
                    copies += 1
                    name = f"{wanted}_{copies}"
                used.add(name)
                value = int(found[end])
                reach = max(abs(value), 4)
                low = value - reach if value < 0 else max(value - reach, 0)
                option = Threshold(value, low, value + reach, help=f"A number in the rule {rule}.")
                numbers[name] = RuleNumber(place, *found.span(end), option)
    return numbers


def with_numbers(
    rules: Sequence[str], numbers: Mapping[str, RuleNumber], values: Mapping[str, Any]
) -> list[str]:
    """The rules, with the given values in place of their numbers."""
    changed = list(rules)
    for name, number in reversed(list(numbers.items())):
        if name in values:
            text = changed[number.rule]
            changed[number.rule] = f"{text[: number.start]}{values[name]}{text[number.end :]}"
    return changed
