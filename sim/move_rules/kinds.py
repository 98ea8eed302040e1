"""Reads kinds of move as people type them: `claim(row=red, cards_played>=2)`, `play by card`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name, shielded
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.option_parts import card_names
from meeplesim._src.sim.move_rules.gauge_names import Gauges
from meeplesim._src.sim.move_rules.gauges import (
    ANY,
    Gauge,
    OfFunction,
    OfMove,
    OfView,
    move_gauges,
    readable_moves,
)
from meeplesim._src.sim.parts.move_kinds import NamedMove

LEAST, MOST = -(2**62), 2**62
MOST_CONDITIONS = 8
_MOST_LABELS = 500

_CALL = re.compile(r"([^(]*)(?:\((.*)\))?\s*", re.DOTALL)
_COMPARISON = re.compile(r"([^<>=!]+)(<=|>=|==|!=|=|<|>)(.+)", re.DOTALL)
_RANGE = re.compile(r"\s*(-?\d{1,15})\s*(?:\.\.\s*(-?\d{1,15})\s*)?")
_OUTSIDE_BRACKETS = r"(?![^\[]*\])"


class NoMoveFitsError(InputError):
    """A rule is well formed, but no move could ever fit it."""


@dataclass(frozen=True)
class Condition:
    """A gauge's value lies from `low` to `high`, or outside that range if it is negated."""

    gauge: OfView | OfFunction
    low: int
    high: int
    is_negated: bool = False


@dataclass(frozen=True)
class Kind:
    """Some moves, in the situations that meet all the conditions."""

    head: str
    moves: frozenset[int]
    terms: tuple[str, ...] = ()
    """What narrows it, in words."""
    conditions: tuple[Condition, ...] = ()

    @property
    def name(self) -> str:
        return self.head + (f"({', '.join(self.terms)})" if self.terms else "")

    def narrowed(
        self, gauge: Gauge, low: int, high: int, term: str = "", *, is_negated: bool = False
    ) -> "Kind":
        if not term:
            sign = "!=" if is_negated else "" if low == LEAST or high == MOST else "="
            term = gauge.name + sign + range_label(gauge, low, high)
        kind = replace(self, terms=(*self.terms, term))
        if isinstance(gauge, OfMove):
            values = gauge.values.items()
            fitting = {move for move, value in values if (low <= value <= high) != is_negated}
            return replace(kind, moves=self.moves & fitting)
        if len(self.conditions) == MOST_CONDITIONS:
            raise InputError(f"a kind takes at most {MOST_CONDITIONS} conditions")
        if isinstance(gauge, OfView) and gauge.dtype.kind == "f":
            raise InputError(f"{gauge.name} is no whole number; compare it in a function")
        if (readable := readable_moves(gauge)) is not None:
            kind = replace(kind, moves=self.moves & readable)
        return replace(kind, conditions=(*self.conditions, Condition(gauge, low, high, is_negated)))


@dataclass(frozen=True)
class Split:
    """A kind, taken whole or apart by a gauge."""

    kind: Kind
    by: Gauge | None = None

    @property
    def name(self) -> str:
        return self.kind.name + (f" by {self.by.name}" if self.by else "")


def range_label(gauge: Gauge, low: int, high: int) -> str:
    def shown(value: int) -> str:
        if gauge.labels:
            return gauge.labels[value] if value >= 0 else "none"
        return str(value + (0 if isinstance(gauge, OfMove) else gauge.shift))

    if low == LEAST or high == MOST:
        return f"<={shown(high)}" if low == LEAST else f">={shown(low)}"
    return shown(low) if low == high else f"{shown(low)}..{shown(high)}"


def _values(gauge: Gauge, text: str) -> tuple[int, int]:
    """The two ends of `VALUE` or `LOW..HIGH`, as they are stored."""
    if gauge.labels:
        labels = {"none": -1} if isinstance(gauge, OfView) and gauge.bits > 1 else {}
        labels |= {label: place for place, label in enumerate(gauge.labels)}
        low, _, high = (text, "", "") if text in labels else text.partition("..")
        ends = (match_name(end.strip(), labels, gauge.name) for end in (low, high or low))
        first, last = (labels[end] for end in ends)
    elif found := _RANGE.fullmatch(text):
        shift = 0 if isinstance(gauge, OfMove) else gauge.shift
        first = int(found[1]) - shift
        last = int(found[2] or found[1]) - shift
    else:
        raise InputError(f"{gauge.name} takes a whole number, or a range such as 2..4")
    if first > last:
        raise NoMoveFitsError(f"the range {text} runs backwards")
    return first, last


def _by_number(kind: Kind, gauge: OfMove, sign: str, text: str) -> Kind | None:
    """For labels that are numbers, such as costs: the text may name a number that no card has."""
    found = _RANGE.fullmatch(text)
    numbers = {place: int(label) for place, label in enumerate(gauge.labels) if _is_whole(label)}
    if not (found and numbers) or {found[1], found[2] or found[1]} <= set(gauge.labels):
        return None
    low, high = _compared(sign, int(found[1]), int(found[2] or found[1]))
    # A word among numbers, such as a wager among values, counts as the number before it.
    values: list[int] = []
    for place in range(len(gauge.labels)):
        values.append(numbers.get(place, values[-1] if values else min(numbers.values()) - 1))
    by_number = replace(gauge, values={move: values[at] for move, at in gauge.values.items()})
    return kind.narrowed(by_number, low, high, f"{gauge.name}{sign}{text}", is_negated=sign == "!=")


def _is_whole(label: str) -> bool:
    return label.removeprefix("-").isdecimal()


def _compared(sign: str, low: int, high: int) -> tuple[int, int]:
    """The values that stand in this relation to a value, or to a range."""
    ends = {"<": (LEAST, low - 1), "<=": (LEAST, high), ">": (high + 1, MOST), ">=": (low, MOST)}
    return ends.get(sign, (low, high))


def _narrowed(kind: Kind, gauges: Gauges, term: str, place: int) -> Kind:
    """By `NAME=VALUE` or a comparison, by an argument's label alone, or by a true `NAME`."""
    if compared := _COMPARISON.fullmatch(term):
        gauge = gauges.one(compared[1].strip())
        sign = compared[2]
        text = compared[3].strip()
        if isinstance(gauge, OfMove) and (narrowed := _by_number(kind, gauge, sign, text)):
            return narrowed
        low, high = _compared(sign, *_values(gauge, text))
        if gauge.labels:
            low = max(low, 0 if low == LEAST else -1)
            high = min(high, len(gauge.labels) - 1)
            if low > high:
                raise NoMoveFitsError(f"no {gauge.name} fits {term}")
        return kind.narrowed(gauge, low, high, is_negated=sign == "!=")
    arguments = list(gauges.of_moves.values())
    for argument in arguments[place:] + arguments[:place]:
        if folded(term) in map(folded, argument.labels):
            return kind.narrowed(argument, *_values(argument, term))
    name = term.removeprefix("not ").strip()
    gauge = gauges.one(name)
    if isinstance(gauge, OfMove):
        raise InputError(f"say which {gauge.name}, or split the kind with 'by {gauge.name}'")
    if name == term:
        return kind.narrowed(gauge, 1, MOST, gauge.name)
    return kind.narrowed(gauge, LEAST, 0, f"not {gauge.name}")


class KindReader:
    """Reads the kinds of one game, which may name functions of users'."""

    def __init__(
        self, game: Game, functions: Mapping[str, OfFunction], options: Mapping[str, Any]
    ) -> None:
        """A card's values follow the `options`. Those that are left out keep their defaults."""
        self._game = game
        self._options = options
        self._functions = functions
        self._moves: dict[str, list[NamedMove]] = {}
        for move in game.named_moves.values():
            self._moves.setdefault(move.kind.name, []).append(move)
        order = [kind.name for kind in game.kinds if kind.name in self._moves] or self._moves
        self._moves = {name: self._moves[name] for name in order}

    def read(self, text: str, what: str = "kind") -> Split:
        """`what` is the word for the text in an error."""
        try:
            return self._read(shielded(text, card_names(self._game.options)).strip())
        except InputError as error:
            raise type(error)(f"{what} {text!r}: {error}") from None

    def _read(self, text: str) -> Split:
        if text in self._moves:  # whatever characters its name has
            return Split(self._whole(text)[0])
        call, *by = re.split(r"\s+by\s+(?![^(]*\))", text, maxsplit=1)
        if not (spelled := _CALL.fullmatch(call)):
            raise InputError("write it as NAME, NAME(FIELD=VALUE, ...) or NAME by FIELD")
        kind, gauges = self._whole(spelled[1].strip())
        terms = re.split(f",{_OUTSIDE_BRACKETS}", spelled[2]) if spelled[2] else []
        for place, term in enumerate(terms):
            kind = _narrowed(kind, gauges, term.strip(), place)
        if not kind.moves:
            raise NoMoveFitsError("no move fits it")
        return Split(kind, gauges.one(by[0]) if by else None)

    def gauges(self, head: str) -> Gauges:
        """Those that a rule about this kind of move can name."""
        return self._whole(head)[1]

    def _whole(self, head: str) -> tuple[Kind, Gauges]:
        """A kind's name, several joined by `|`, `any`, or a function's name."""
        own = [name for name, each in self._functions.items() if each.moves is None]
        known = list(dict.fromkeys([*self._moves, *own, ANY]))
        spelled = [head] if head in known else head.split("|")
        names = [match_name(each.strip(), known, "kind of move") for each in spelled]
        is_named = set(names) <= self._moves.keys()
        if len(names) > 1 and not is_named:
            raise InputError("only the game's own kinds can be joined with |")
        moves = [m for name in (names if is_named else self._moves) for m in self._moves[name]]
        kind = Kind("|".join(names), frozenset(move.number for move in moves))
        if not is_named and names[0] in own:
            kind = replace(kind, conditions=(Condition(self._functions[names[0]], 1, MOST),))
        return kind, Gauges(self._game, moves, self._functions, self._options)

    def usual(self) -> list[Split]:
        """Each whole kind, and then the game's own splits, or else the obvious ones."""
        wholes = [Split(self._whole(name)[0]) for name in self._moves]
        if self._game.splits or not self._game.kinds:
            return wholes + list(map(self.read, self._game.splits))
        return wholes + [each for whole in wholes for each in self._obvious(whole.kind)]

    def _obvious(self, kind: Kind) -> Iterator[Split]:
        for gauge in move_gauges(self._moves[kind.head], self._options).values():
            if len(gauge.labels) <= _MOST_LABELS:
                yield Split(kind, gauge)
        if self._options.get("rounds", 1) > 1:
            yield Split(kind, self._whole(kind.head)[1].one("round"))


def gauges_of(kinds: Sequence[Kind]) -> list[OfView | OfFunction]:
    """Those that their conditions read, each once."""
    gauges = (condition.gauge for kind in kinds for condition in kind.conditions)
    return list({id(gauge): gauge for gauge in gauges}.values())
