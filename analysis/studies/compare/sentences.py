"""What `compare` found, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from analysis.conduct.wording import with_players
from analysis.findings.effects import (
    DISAGREEMENTS,
    Effect,
    agreement,
    at_most,
    bare,
    grouped,
    in_words,
    unit_text,
)
from analysis.findings.sentences import counted, joined
from analysis.stats.summary import Summary
from analysis.studies.compare.notes import Level
from sim.basics.spelling import format_value
from sim.play.jobs import Outcome
from sim.play.setup import Setup

FEW_CHANGES = 3
"""Up to so many changes are told in full; more are told briefly."""
_LONGEST_VALUE = 24


@dataclass(frozen=True)
class Evidence:
    """All that a comparison measured."""

    changes: list[str]
    outcomes: list[Outcome[Level]]
    """One for each player count."""
    effects: list[Effect]
    headlines: list[Effect]
    second_level: str
    repeats: list[Effect]
    """The headline effects at the second level."""

    @cached_property
    def at_both_levels(self) -> list[tuple[Effect, Effect]]:
        repeats = {(each.players, each.change, each.entry): each for each in self.repeats}
        keyed = (((e.players, e.change, e.entry), e) for e in self.headlines)
        return [(effect, repeats[key]) for key, effect in keyed if key in repeats]

    def summaries(self, change: str) -> Iterator[tuple[Summary, Summary]]:
        """The base's and the change's, at each count where the change was played."""
        for outcome in self.outcomes:
            if change in outcome.purpose.changes:
                yield outcome.summary[0], outcome.summary[outcome.purpose.changes.index(change) + 1]

    def where(self, counts: Sequence[int]) -> str:
        """Which player counts a statement is about; nothing if there is only one."""
        if len(self.outcomes) == 1:
            return ""
        is_everywhere = len(set(counts)) == len(self.outcomes)
        return " at every count" if is_everywhere else f" {with_players(counts)}"


def side_effects(base: Setup, changed: Setup) -> list[str]:
    """What follows from a change although it does not set it, such as a round fewer."""
    followers = {name: v for name, v in changed.rules.items() if name not in changed.given}
    before, found = base.rules | base.consequences, []
    for name, value in (followers | changed.consequences).items():
        if (old := before.get(name, value)) == value:
            continue
        if name == "rounds":
            rounds = "a round" if abs(value - old) == 1 else f"{abs(value - old)} rounds"
            found.append(f"{rounds} {'more' if value > old else 'fewer'} ({value}, not {old})")
        elif len(format_value(value) + format_value(old)) > _LONGEST_VALUE:
            found.append(f"other {name}")
        elif name in followers:
            found.append(f"{name}={format_value(value)} (not {format_value(old)})")
        else:
            found.append(f"{name}: {format_value(value)} (not {format_value(old)})")
    return found


def _also(evidence: Evidence, change: str) -> list[str]:
    counts: dict[str, list[int]] = {}
    for base, changed in evidence.summaries(change):
        # Across counts the details differ, and the table of changes has them.
        for text in side_effects(base.setup, changed.setup)[: 1 if evidence.outcomes[1:] else None]:
            brief = text.split(" (")[0] if evidence.outcomes[1:] else text
            counts.setdefault(brief, []).append(base.setup.players)
    parts = [text + evidence.where(players) for text, players in counts.items()]
    return [f"It also means {'; '.join(parts)}."] if parts else []


def _size(effect: Effect) -> str:
    difference = effect.difference
    return difference.text(signed=True) + ("" if difference.is_share else unit_text(difference))


def _moves(evidence: Evidence, effects: Sequence[Effect]) -> Iterator[str]:
    """One metric's effects that matter, at all counts."""
    for verdict, alike in grouped((e for e in effects if e.matters), lambda e: e.verdict).items():
        verb = f"{'raises' if verdict == 'higher' else 'lowers'} {in_words(alike[0].entry)}"
        most = max(alike, key=lambda effect: abs(effect.difference.value))
        where = evidence.where([effect.players for effect in alike])
        if len(alike) == 1:
            before, after = bare(most.base, most.value)
            yield f"{verb} from {before} to {after}{where} ({_size(most)})"
        else:
            yield f"{verb}{where} (most with {most.players}: {_size(most)})"


def _unmoved(groups: Sequence[list[Effect]]) -> list[str]:
    """The metrics on which no effect matters, each with the most that it can be."""
    kinds: dict[str, list[str]] = {}
    for effects in groups:
        defined = [effect.difference for effect in effects if effect.difference.defined]
        verdicts, name = {e.verdict for e in effects} - {"n/a"}, in_words(effects[0].entry)
        if verdicts == {"unchanged"}:
            kinds.setdefault("No deal showed any change in", []).append(name)
        elif verdicts:
            is_small = "negligible" in verdicts and "not detected" not in verdicts
            is_mixed = "negligible" in verdicts and not is_small
            size = "A negligible" if is_small else "Little or no" if is_mixed else "No detectable"
            kinds.setdefault(f"{size} effect on", []).append(f"{name} ({at_most(defined)})")
    return [f"{opening} {joined(names)}." for opening, names in kinds.items()]


def _heaviest(groups: Sequence[list[Effect]], most: int) -> list[list[Effect]]:
    moved = [effects for effects in groups if any(effect.matters for effect in effects)]
    return sorted(moved, key=lambda effects: -max(effect.weight for effect in effects))[:most]


def _on_change(evidence: Evidence, change: str) -> str:
    if all(changed.plays_like(base) for base, changed in evidence.summaries(change)):
        return f"{change} is the same as the base: every difference is exactly 0."
    in_full = len(evidence.changes) <= FEW_CHANGES
    headlines = grouped((e for e in evidence.headlines if e.change == change), lambda e: e.entry)
    others = grouped(
        (e for e in evidence.effects if e.change == change and e.entry not in headlines),
        lambda effect: effect.entry,
    )
    # Who wins is always told, moved or not. The rest is told by size.
    winning = [
        g for entry, g in headlines.items() if entry.metric in ("win_rate", "seat_advantage")
    ]
    rest = [group for group in headlines.values() if group not in winning]
    seats = [group for entry, group in others.items() if entry.measure == "seat_win_rate"]
    moved = _heaviest(winning, len(winning))
    if not any(group[0].entry.metric == "seat_advantage" for group in moved):
        moved += _heaviest(seats, 1)
    moved += _heaviest(rest, 3 if in_full else 2)

    clauses = [clause for group in moved for clause in _moves(evidence, group)]
    told = [f"{change} {joined(clauses)}."] if clauses else [f"{change} moves no headline metric."]
    still = [group for group in [*winning, *rest] if not any(e.matters for e in group)]
    told += _unmoved([g for g in still if g in winning or (in_full and g in rest[:2])])
    if not clauses and (largest := _heaviest(list(others.values()), 1)):
        told.append(f"Among the other metrics, it {joined(list(_moves(evidence, largest[0])))}.")
    return " ".join(told + _also(evidence, change))


def on_changes(evidence: Evidence) -> list[str]:
    return [_on_change(evidence, change) for change in evidence.changes]


def on_second_level(evidence: Evidence) -> list[str]:
    pairs, level = evidence.at_both_levels, f"{evidence.second_level} in every seat"
    if not pairs:
        return []
    disputed = [pair for pair in pairs if agreement(*pair) in DISAGREEMENTS]
    if not disputed:
        found = [agreement(first, second) for first, second in pairs if first.matters]
        if not found:
            return [f"Repeated with {level}, no headline effect disagrees."]
        confirmed = f"{found.count('agrees')} of the {len(found)} found are confirmed"
        rest = ", and the rest need more games" if "unsettled" in found else ""
        return [f"Repeated with {level}, no headline effect disagrees: {confirmed}{rest}."]
    disputed.sort(key=lambda pair: DISAGREEMENTS.index(agreement(*pair)))
    examples = [
        f"{first.change} changes {in_words(first.entry)}{evidence.where([first.players])} by "
        f"{_size(second)}, not {_size(first)}"
        for first, second in disputed[:2]
    ]
    changes = list(dict.fromkeys(first.change for first, _ in disputed))
    which = joined(changes) if len(changes) <= FEW_CHANGES else counted(len(changes), "change")
    return [
        f"The skill levels disagree on {len(disputed)} of {len(pairs)} headline effects, for "
        f"{which}, so those depend on who plays. With {level}, {'; '.join(examples)}."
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
