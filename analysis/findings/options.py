"""Describes a game's options, and changes to them, in a designer's words."""

import re
from collections.abc import Iterable
from typing import Any

from meeplesim._src.analysis.findings.sentences import joined
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.results.setup import GameDescription, Setup

_LONGEST_MEANING = 90
_MOST_ENTRIES_IN_A_LABEL = 5


def option_name(game: GameDescription, name: str, *, explained: bool = False) -> str:
    """An option's name in words, such as `hand size`, or `Orchid's points` for a card's value.

    With `explained`, the first sentence of the option's help follows in brackets, unless it only
    repeats the name: `hand size (cards dealt to each player)`.
    """
    card, dot, column = name.replace("_", " ").rpartition(".")
    if dot:
        return f"{card}'s {column}"
    words = column
    if not explained or name not in game.options:
        return words
    meaning = re.split(r"\.(?:\s|$)", game.options[name].help)[0].strip()
    repeats_name = all(word in meaning.casefold() for word in words.casefold().split())
    has_numbers = any(letter.isdigit() for letter in meaning)  # they say what a table's entries are
    if not meaning or len(meaning) > _LONGEST_MEANING or (repeats_name and not has_numbers):
        return words
    if meaning.split()[0][1:] == meaning.split()[0][1:].lower():
        meaning = meaning[0].lower() + meaning[1:]
    return f"{words} ({meaning})"


def value_text(value: Any) -> str:
    """An option's value in words: `yes`, `last claimer`, `8, 5, 3`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        has_rows = any(isinstance(entry, list | tuple) for entry in value)
        return (" / " if has_rows else ", ").join(map(value_text, value)) or "none"
    if isinstance(value, str):
        return value.replace("_", " ")
    return format_value(value).replace("-", "−")


def _shortened(value: Any) -> str:
    """A long table by its ends: `3, 6 … 22, 25`."""
    if not isinstance(value, list | tuple) or len(value) <= _MOST_ENTRIES_IN_A_LABEL:
        return value_text(value)
    return f"{value_text(value[:2])} … {value_text(value[-2:])}"


def option_change(
    game: GameDescription, name: str, old: Any, new: Any, *, label: bool = False
) -> str:
    """One option's change, with the old value beside the new one.

    The text follows a verb such as "changing": `hand size (cards in each hand) from 5 to 6`.
    With `label`, it is short enough for a chart or a table: `hand size: 6 (was 5)`.
    """
    if not label:
        words = option_name(game, name, explained=True)
        return f"{words} from {value_text(old)} to {value_text(new)}"
    before, after = _shortened(old), _shortened(new)
    if before == after:
        before, after = value_text(old), value_text(new)
    return f"{option_name(game, name)}: {after} (was {before})"


def changed_options(before: Setup, after: Setup) -> list[str]:
    """The options that were set to another value. Those that only follow from them are left out."""
    return [
        name
        for name, value in after.rules.items()
        if (name in after.given or name in before.given) and before.rules.get(name, value) != value
    ]


def change_in_words(
    before: Setup, after: Setup, *, label: bool = False, only: Iterable[str] | None = None
) -> str:
    """All that was changed between two sets of rules, worded by `option_change`."""
    changes = [
        option_change(after.game, name, before.rules[name], after.rules[name], label=label)
        for name in (changed_options(before, after) if only is None else only)
    ]
    return "; ".join(changes) if label else joined(changes)
