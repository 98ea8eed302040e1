"""The conditions that a tip can be made of, and how each is said in a rule and in words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.move_rules.gauges import (
    HELD,
    OWNED,
    Gauge,
    OfFunction,
    OfMove,
    OfView,
    fields_of_view,
    kind_gauge,
)
from meeplesim._src.sim.move_rules.kinds import KindReader
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.fields import ListOf, SetOf
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.probes.shadow import MOST_GAUGES

_QUANTILES = (0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
_MOST_SINGLE_VALUES = 12
_NOT_FOR_TIPS = ("seat", "over", "cut_short")


@dataclass(frozen=True)
class Condition:
    gauge: str
    text: str
    """The condition in the syntax of `like`."""
    words: str
    fits: Array = field(compare=False)
    """Whether it holds, for each logged move of its kind."""


@dataclass(frozen=True)
class Vocabulary:
    """What can be said about one kind of move."""

    kind: str
    of_move: list[OfMove]
    of_position: list[OfView | OfFunction]


def _field_names(rules: Rules) -> Iterator[str]:
    """The plain fields of a view. What is nested or marked as bookkeeping makes a poor tip."""
    for name, (_, leaf) in fields_of_view(rules.game).items():
        is_plain = name == leaf.name and len(leaf.path) == 1 and not leaf.field.bookkeeping
        if is_plain and name not in _NOT_FOR_TIPS and not isinstance(leaf.field, ListOf | SetOf):
            yield name


def vocabularies(rules: Rules) -> list[Vocabulary]:
    """Return a vocabulary for each kind of move, in the order of `kind_gauge`."""
    reader = KindReader(rules.game, {}, rules.values)
    found = []
    for kind in kind_gauge(rules.game).labels:
        gauges = reader.gauges(kind)
        names = [*gauges.terms]
        for count in (HELD, OWNED):
            names += [f"{count}[{part}]" for part in gauges.of_moves]
        of_position: list[OfView | OfFunction] = []
        for name in (*names, *_field_names(rules)):
            with suppress(InputError):  # it cannot be read for this kind of move
                gauge = gauges.one(name)
                if not isinstance(gauge, OfMove) and _suits_a_tip(gauge):
                    of_position.append(gauge)
        of_move = [gauge for gauge in gauges.of_moves.values() if _suits_a_tip(gauge)]
        # A probe logs no more than this many.
        found.append(Vocabulary(kind, of_move, of_position[:MOST_GAUGES]))
    return found


def _suits_a_tip(gauge: Gauge) -> bool:
    """Reject seat numbers, as a tip is for every seat, and fractions, which no rule can compare."""
    is_fraction = isinstance(gauge, OfView) and gauge.dtype.kind == "f"
    return gauge.labels != SEAT.labels and not is_fraction


def _subject(gauge: Gauge) -> str:
    if isinstance(gauge, OfFunction) and gauge.words:
        return gauge.words[0].lower() + gauge.words[1:].removesuffix(".")
    name, _, index = gauge.name.removesuffix("]").partition("[")
    if name in (HELD, OWNED):
        verb = "hold" if name == HELD else "own"
        sort = "copies of that card" if index == "card" else f"cards of that {index}"
        return f"the number of {sort} that you {verb}"
    words = name.replace("_", " ").replace(".", " ")
    return f"the {words}" if isinstance(gauge, OfMove) or gauge.labels else f"“{words}”"


def _of_flag(gauge: Gauge, values: Array) -> Iterator[Condition]:
    subject = _subject(gauge)
    if isinstance(gauge, OfView):
        subject = f"“{gauge.name.replace('_', ' ')}” is true"
    yield Condition(gauge.name, gauge.name, subject, values > 0)
    yield Condition(gauge.name, f"not {gauge.name}", f"it is not so that {subject}", values <= 0)


def _of_labels(gauge: Gauge, values: Array) -> Iterator[Condition]:
    for place in np.unique(values[values >= 0]):
        label = gauge.labels[place]
        words = f"{_subject(gauge)} is {label}"
        yield Condition(gauge.name, f"{gauge.name}={label}", words, values == place)


def _of_number(gauge: Gauge, values: Array, labels: Sequence[str] = ()) -> Iterator[Condition]:
    """Yield thresholds on a number. `labels` names the values, if they lie on an axis."""
    seen = np.unique(values)
    limits = seen
    if len(seen) > _MOST_SINGLE_VALUES:
        limits = np.unique(np.quantile(values, _QUANTILES, method="lower"))
    shift = 0 if isinstance(gauge, OfMove) else gauge.shift
    subject = _subject(gauge)
    for limit in limits[limits < seen[-1]]:
        above = seen[seen > limit][0]
        low, high = (labels[each] if labels else each + shift for each in (limit, above))
        at_most = "" if limit == seen[0] else "at most "
        yield Condition(
            gauge.name, f"{gauge.name}<={low}", f"{subject} is {at_most}{low}", values <= limit
        )
        yield Condition(
            gauge.name, f"{gauge.name}>={high}", f"{subject} is at least {high}", values > limit
        )


def conditions_on(gauge: Gauge, values: Array) -> list[Condition]:
    """Return the conditions that hold for some of the logged values, but not for all."""
    is_flag = gauge.is_flag if isinstance(gauge, OfFunction) else gauge.labels == ("no", "yes")
    numbers = sum(label.removeprefix("-").isdecimal() for label in gauge.labels)
    if is_flag and not isinstance(gauge, OfMove):
        found = list(_of_flag(gauge, values))
    elif not gauge.labels:
        found = list(_of_number(gauge, values))
    elif numbers > len(gauge.labels) / 2 and values.min() >= 0:
        found = list(_of_number(gauge, values, gauge.labels))
    else:
        found = list(_of_labels(gauge, values))
    return [each for each in found if each.fits.any() and not each.fits.all()]
