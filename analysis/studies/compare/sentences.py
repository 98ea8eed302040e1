"""What `compare` found, in sentences."""

from collections.abc import Iterator, Sequence

from meeplesim._src.analysis.adapt.second_level import agreement, disputed, on_agreement
from meeplesim._src.analysis.findings.effects import (
    ON_WINNING,
    Effect,
    at_most,
    grouped,
    in_words,
    is_gap_between,
    prominence,
    rare_events,
)
from meeplesim._src.analysis.findings.sentences import abridged, bare, counted, joined, seat_names
from meeplesim._src.analysis.studies.compare.evidence import FEW_CHANGES, Evidence, side_effects

MOST_TOLD = 6
_MOST_NAMED = 12


def _on_side_effects(evidence: Evidence, change: str) -> list[str]:
    counts: dict[str, list[int]] = {}
    for base, changed in evidence.summaries(change):
        texts = side_effects(base.setup, changed.setup)
        # Across counts the details differ, and the table of changes has them.
        if len(evidence.outcomes) > 1:
            texts = [text.split(" (")[0] for text in texts[:1]]
        for text in texts:
            counts.setdefault(text, []).append(base.setup.players)
    parts = [text + evidence.where(players) for text, players in counts.items()]
    return [f"It also means {'; '.join(parts)}."] if parts else []


def _effect_clauses(evidence: Evidence, effects: Sequence[Effect]) -> Iterator[str]:
    """Yield clauses such as "raises the tie rate", for one metric at all player counts."""
    moved = sorted((effect for effect in effects if effect.matters), key=prominence, reverse=True)
    for verdict, alike in grouped(moved, lambda effect: effect.verdict).items():
        first = alike[0]
        verb = "raises" if verdict == "higher" else "lowers"
        where = evidence.where(sorted(effect.players for effect in alike))
        if len(alike) == 1:
            before, after = bare(first.base, first.value)
            size = "in every deal played" if first.difference.error == 0 else f"({first.size})"
            yield f"{verb} {in_words(first.entry)} from {before} to {after}{where} {size}"
        else:
            yield f"{verb} {in_words(first.entry)}{where} ({first.size} with {first.players})"


def _other_seats(groups: Sequence[list[Effect]]) -> Iterator[str]:
    """Yield clauses on the other seats that move. With two seats, the other goes without saying."""
    moved = [e for effects in groups for e in effects if e.matters and e.players > 2]
    ways: dict[str, list[int]] = {}
    for seat, effects in grouped(moved, lambda effect: effect.entry.index[0]).items():
        verdict, *others = {effect.verdict for effect in effects}
        verb = "moves" if others else "raises" if verdict == "higher" else "lowers"
        ways.setdefault(verb, []).append(seat)
    yield from (f"{verb} the win rate of {seat_names(seats)}" for verb, seats in ways.items())


def _on_unmoved(groups: dict[str, list[Effect]], deals: int) -> list[str]:
    """Describe the metrics that do not move, each with a bound on its change."""
    kinds: dict[str, list[str]] = {}
    unchanged = []
    for name, effects in groups.items():
        defined = [effect.difference for effect in effects if effect.difference.defined]
        verdicts = {effect.verdict for effect in effects} - {"n/a"}
        if verdicts == {"unchanged"}:
            unchanged.append(name)
        elif verdicts:
            is_small = "negligible" in verdicts and "not detected" not in verdicts
            is_mixed = "negligible" in verdicts and not is_small
            size = "A negligible" if is_small else "Little or no" if is_mixed else "No detectable"
            kinds.setdefault(f"{size} effect on", []).append(f"{name} ({at_most(defined)})")
    told = [f"{opening} {joined(names)}." for opening, names in kinds.items()]
    if unchanged:
        told += [f"No deal showed any change in {joined(unchanged)}.", rare_events(deals)]
    return told


def _prominent(groups: Sequence[list[Effect]]) -> list[list[Effect]]:
    moved = [effects for effects in groups if any(effect.matters for effect in effects)]
    return sorted(moved, key=lambda g: max(prominence(e) for e in g if e.matters), reverse=True)


def _clauses(evidence: Evidence, groups: Sequence[list[Effect]], most: int) -> Iterator[str]:
    """Yield clauses on each win rate that moves, and on the `most` largest other effects."""
    moved = _prominent(groups)
    seats = [group for group in moved if group[0].entry.is_seat]
    for group in (group for group in moved if group[0].entry.metric in ON_WINNING):
        if (
            not is_gap_between(group[0].entry, [g[0].entry for g in moved])
            and group not in seats[1:]
        ):
            yield from _effect_clauses(evidence, group)
        if seats and group is seats[0]:
            yield from _other_seats(seats[1:])
    for group in [group for group in moved if group[0].entry.metric not in ON_WINNING][:most]:
        yield from _effect_clauses(evidence, group)


def _unmoved_metrics(groups: Sequence[list[Effect]], most: int) -> dict[str, list[Effect]]:
    """Return the metrics to mention although nothing moved them, by their names in words."""
    seats = [effect for group in groups for effect in group if effect.entry.is_seat]
    still = {}
    if seats and not any(effect.matters for effect in seats):
        places = {effect.entry.index[0] for effect in seats}
        is_all = len(places) == max(effect.players for effect in seats)
        name = "any seat's win rate" if is_all else f"the win rate of {seat_names([*places])}"
        still[name] = seats
    rest = [g for g in groups if g[0].entry.metric not in ON_WINNING][:most]
    entries = [group[0].entry for group in groups]
    has_role_gap = any(entry.metric == "role_gap" for entry in entries)
    winning = [
        group
        for entry, group in zip(entries, groups, strict=True)
        if entry.metric in ON_WINNING
        and not (entry.is_seat or (has_role_gap and entry.measure == "role_win_rate"))
        and (entry.metric == "role_gap" or not is_gap_between(entry, entries))
    ]
    unmoved = (group for group in (*winning, *rest) if not any(e.matters for e in group))
    return still | {in_words(group[0].entry): group for group in unmoved}


def _moves_winners(evidence: Evidence, change: str) -> bool:
    return any(e.matters and e.entry.metric in ON_WINNING for e in evidence.by_change[change])


def _on_change(evidence: Evidence, change: str) -> str:
    pairs = list(evidence.summaries(change))
    if all(changed.plays_like(base) for base, changed in pairs):
        return f"{change} is the same as the base: every difference is exactly 0."
    deals = min(summary.deals for pair in pairs for summary in pair)
    every = [e for e in evidence.effects if e.change == change and e.difference.defined]
    if every and all(effect.verdict == "unchanged" for effect in every):
        told = [f"{change} made no difference in any of {counted(deals, 'deal')}."]
        return " ".join([*told, rare_events(deals), *_on_side_effects(evidence, change)])

    in_full = len(evidence.changes) <= FEW_CHANGES
    headlines = grouped(evidence.by_change[change], lambda effect: effect.entry)
    groups = list(headlines.values())
    clauses = list(_clauses(evidence, groups, 3 if in_full else 2))
    still = _unmoved_metrics(groups, 3 if in_full else 0)
    winning = {name: each for name, each in still.items() if each[0].entry.metric in ON_WINNING}
    on_winning = _on_unmoved(winning, deals)
    if clauses and on_winning and not _moves_winners(evidence, change):
        # Who wins comes first, even if the answer is that nothing changes.
        verdict, *caveats = on_winning
        told = [f"{change}: {verdict[0].lower()}{verdict[1:]}", *caveats, f"It {joined(clauses)}."]
        rest = _on_unmoved({name: still[name] for name in still if name not in winning}, deals)
        told += [sentence for sentence in rest if sentence not in told]
    else:
        told = [f"{change} {joined(clauses) or 'is not found to move any headline metric'}."]
        told += _on_unmoved(still, deals)
    others = grouped((e for e in every if e.entry not in headlines), lambda effect: effect.entry)
    if not clauses and (moved := _prominent(list(others.values()))):
        told.append(
            f"Among the other metrics, it {joined(list(_effect_clauses(evidence, moved[0])))}."
        )
    return " ".join(told + _on_side_effects(evidence, change))


def _on_the_largest(evidence: Evidence, groups: dict[str, list[str]], noun: str) -> list[str]:
    names = list(groups)
    ranking = evidence.ranking_of(list(groups.values()))
    first, *others = (names[place] for place in ranking.contenders)
    among = f"Of the {counted(len(names), noun)}"
    if not others:
        return [f"{among}, {first} has the largest effect."]
    if len(others) + 1 == len(names):
        return [f"{among}, none is shown to have a larger effect than another."]
    contenders = abridged([first, *others], _MOST_NAMED)
    return [
        f"{among}, the largest effect is that of one of {contenders}, which these games do not put "
        "in order."
    ]


def on_changes(evidence: Evidence) -> list[str]:
    """Describe the changes: first those that move who wins, then those with the largest effect.

    The nudges of one option count as one, and the larger is told.
    """
    if len(evidence.changes) <= FEW_CHANGES:
        ordered = sorted(evidence.changes, key=lambda change: not _moves_winners(evidence, change))
        return [_on_change(evidence, change) for change in ordered]
    groups = grouped(evidence.changes, lambda change: evidence.nudged.get(change, change))
    noun = "option" if len(evidence.nudged) >= len(evidence.changes) else "change"
    moved = [name for name, changes in groups.items() if evidence.largest(changes[0])]
    told = _on_the_largest(evidence, groups, noun) if moved and len(groups) > 1 else []
    moved.sort(key=lambda name: not _moves_winners(evidence, groups[name][0]))
    told += [_on_change(evidence, groups[name][0]) for name in moved[:MOST_TOLD]]
    if moved[MOST_TOLD:]:
        told.append(f"These have an effect too: {abridged(moved[MOST_TOLD:], _MOST_NAMED)}.")
    if still := [name for name in groups if name not in moved]:
        effects = [e for name in still for c in groups[name] for e in evidence.by_change[c]]
        rates = [e.difference for e in effects if e.entry.metric in ("win_rate", "win_chance")]
        bound = f" (win rates: {at_most(rates)})" if rates else ""
        told.append(
            f"Not found to move any headline metric{bound}: {abridged(still, _MOST_NAMED)}."
        )
        if any(effect.verdict == "unchanged" for effect in effects):
            told[-1] += f" {rare_events(min(outcome.deals for outcome in evidence.outcomes))}"
    return told


def on_second_level(evidence: Evidence) -> list[str]:
    def example(first: Effect, second: Effect) -> str:
        metric = in_words(first.entry) + evidence.where([first.players])
        return f"{first.change} changes {metric} by {second.size}, not {first.size}"

    if not (pairs := evidence.at_both_levels):
        return []
    changes = list(dict.fromkeys(first.change for first, _ in disputed(pairs)))
    which = joined(changes) if len(changes) <= FEW_CHANGES else counted(len(changes), "change")
    plural = f"headline effects, for {which}"
    return [on_agreement(pairs, evidence.second_level, "headline effect", plural, example)]


def on_reversals(evidence: Evidence) -> list[str]:
    """Return a warning if some effect reverses at the second level of skill."""
    opposed = [
        first for first, then in evidence.at_both_levels if agreement(first, then) == "opposite"
    ]
    if not opposed:
        return []
    first = max(opposed, key=prominence)
    way = "raises" if first.verdict == "higher" else "lowers"
    opening = "An effect reverses with other computer players:"
    if len(opposed) > 1:
        opening = f"{len(opposed)} effects reverse with other computer players. For example,"
    return [
        f"{opening} {first.change} {way} "
        f"{in_words(first.entry)}{evidence.where([first.players])}, but does the opposite with "
        f"{evidence.second_level} in every seat."
    ]


def on_pairing(gain: float, games_saved: int | None) -> list[str]:
    if games_saved is None:
        return []
    if gain < 1.05:
        return ["Pairing saved next to no games: under these changes the same deal plays out anew."]
    rounded = int(float(f"{games_saved:.2g}"))
    return [
        f"Pairing saved about {rounded:,} games: on separate deals, the typical headline effect "
        f"would need {gain:,.1f} times as many for the same precision."
    ]
