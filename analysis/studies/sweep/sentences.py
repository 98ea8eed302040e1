"""What `sweep` found, in sentences."""

from collections.abc import Iterator, Sequence

from meeplesim._src.analysis.adapt.second_level import EffectPair, on_agreement
from meeplesim._src.analysis.findings.effects import (
    Effect,
    grouped,
    in_words,
    negligible_size,
    prominence,
)
from meeplesim._src.analysis.findings.sentences import (
    capitalised,
    joined,
    players_text,
    seat_names,
    with_players,
)
from meeplesim._src.analysis.studies.sweep.trends import CellValue, Step, steps_of


def _by_metric(readings: Sequence[CellValue]) -> list[list[CellValue]]:
    defined = (each for each in readings if each.value.defined)
    return list(grouped(defined, lambda each: (each.players, each.entry)).values())


def _clause(step: Step, axes: Sequence[str]) -> str:
    start, end = (f"{each.value} at {each.setting}" for each in (step.start, step.end))
    if not step.is_ordered:
        return f"depends on {axes[step.axis]}: it is {start} and {end}"
    along = f" along {axes[step.axis]}" if len(axes) > 1 else ""
    way = "rises" if step.effect.difference.value > 0 else "falls"
    return f"{way}{along} from {start} to {end}"


def _trend_sentence(
    readings: Sequence[CellValue], steps: Sequence[Step], axes: Sequence[str]
) -> str:
    reach = max(r.value.high for r in readings) - min(r.value.low for r in readings)
    trifle = " That is negligible." if reach < negligible_size(readings[0].value) else ""
    clauses = "; it ".join(_clause(step, axes) for step in steps)
    return f"{capitalised(in_words(readings[0].entry))} {clauses}.{trifle}"


def _range_phrase(name: str, readings: Sequence[CellValue]) -> str:
    first = readings[0].value
    if not all(each.value.is_bounded for each in readings):
        return f"{name} (too few games to bound it)"
    low, high = min(r.value.low for r in readings), max(r.value.high for r in readings)
    if low == high:
        return f"{name} ({first} in every deal played)"
    ends = " to ".join(dict.fromkeys(map(first.number, (low, high))))
    return f"{name} (always {ends}{first.suffix})"


def _at_one_count(metrics: Sequence[list[CellValue]], axes: Sequence[str]) -> Iterator[str]:
    trends = [(readings, steps_of(readings)) for readings in metrics]
    moved = [course for course in trends if course[1]]
    moved.sort(key=lambda course: max(prominence(s.effect) for s in course[1]), reverse=True)
    seats = [readings[0].entry for readings, _ in moved if readings[0].entry.is_seat]
    for readings, steps in moved:
        if (entry := readings[0].entry) in seats[1:]:
            continue
        others = [each.index[0] for each in seats[1:]] if entry.is_seat else []
        too = f" The win rate moves for {seat_names(others)} too." if others else ""
        yield _trend_sentence(readings, steps, axes) + too

    still = [readings for readings, steps in trends if not steps]
    flat = [
        _range_phrase(in_words(each[0].entry), each) for each in still if not each[0].entry.is_seat
    ]
    if flat_seats := [each for each in still if each[0].entry.is_seat]:
        which = seat_names([each[0].entry.index[0] for each in flat_seats])
        cells = [reading for each in flat_seats for reading in each]
        flat.insert(0, _range_phrase(f"the win rate of {which}", cells))
    if flat:
        yield f"No detectable change in {joined(flat)}."


def on_trends(readings: Sequence[CellValue], axes: Sequence[str]) -> Iterator[str]:
    by_count = grouped(_by_metric(readings), lambda metric: metric[0].players)
    for players, metrics in by_count.items():
        lead = f"{players_text(players)}: " if len(by_count) > 1 else ""
        yield from (lead + sentence for sentence in _at_one_count(metrics, axes))


def at_both_levels(first: Sequence[CellValue], second: Sequence[CellValue]) -> list[EffectPair]:
    """Each step that is detected at either level of skill, as its effect at each."""
    levels = [
        {(each.players, each.entry, each.at): each for each in level} for level in (first, second)
    ]
    pairs = {}
    for step in (s for level in (first, second) for m in _by_metric(level) for s in steps_of(m)):
        start, end = ((each.players, each.entry, each.at) for each in (step.start, step.end))
        if all(start in level and end in level for level in levels):
            one, other = (Step(step.axis, level[start], level[end]).effect for level in levels)
            pairs[start, end] = (one, other)
    return list(pairs.values())


def on_second_level(pairs: Sequence[EffectPair], level: str, has_several_counts: bool) -> str:
    def example(first: Effect, second: Effect) -> str:
        where = f" {with_players([first.players])}" if has_several_counts else ""
        metric = in_words(first.entry)
        return f"{metric} changes by {second.size} {first.change}{where}, not by {first.size}"

    return on_agreement(pairs, level, "rise or fall", "rises and falls", example)
