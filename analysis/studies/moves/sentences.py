"""What `moves` found, in sentences. Each claim is tested with all the others in view."""

from collections.abc import Iterator, Sequence

from meeplesim._src.analysis.findings.sentences import NEGLIGIBLE, abridged
from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.panel.telling import on_finding
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.studies.moves.evidence import (
    SELDOM,
    Evidence,
    HandResult,
    KindResult,
    Verdict,
)

_MOST_NAMED = 5
_MOST_SPLITS = 4
NOTABLE: tuple[Verdict, ...] = ("relied on", "never used", "harmful", "underused")


def _with_worth(kinds: Sequence[KindResult]) -> str:
    ordered = sorted(kinds, key=lambda kind: -abs(kind.worth().value))
    return abridged([f"{kind.name} {kind.worth()}" for kind in ordered])


def _on_verdicts(evidence: Evidence, kinds: Sequence[KindResult], player: str) -> Iterator[str]:
    def having(verdict: Verdict) -> list[KindResult]:
        return [kind for kind in kinds if evidence.habit(kind) == verdict]

    def with_gain(kinds: Sequence[KindResult]) -> str:
        return abridged([f"{kind.name} {kind.always()}" for kind in kinds])

    if found := having("relied on"):
        yield (
            f"{player} relies on these: it loses by going without one, and next to nothing by "
            f"always taking it. Worth: {_with_worth(found)}."
        )
    if found := having("never used"):
        yield (
            f"{player} never uses these, or under {percent(SELDOM)} of the time, and would lose by "
            f"always taking one: {with_gain(found)}."
        )
    if not evidence.inquiries and (having("relied on") or having("never used")):
        yield (
            f"Those are {player}'s habits, and a better player may have others. --challenge "
            "finds out whether they are true of the game."
        )
    if found := having("harmful"):
        yield f"Harmful, since {player} does better without it. Worth: {_with_worth(found)}."
    if found := having("underused"):
        yield f"Underused, since {player} would gain by always taking it: {with_gain(found)}."
    if found := having("never offered"):
        yield f"Never offered: {abridged([kind.name for kind in found])}."


def _extremes(names: Sequence[str], shown: Sequence[Estimate], tested: Sequence[Estimate]) -> str:
    """Say which value is highest and which is lowest. Return "" if all the intervals overlap."""
    order = sorted(range(len(names)), key=lambda place: -shown[place].value)
    if not any(a.low > b.high for a in tested for b in tested):
        return ""
    best = order[0]
    worst = order[-1]
    texts = [f"{name} ({each.text(signed=True)})" for name, each in zip(names, shown, strict=True)]
    rivals = [place for place in order if not any(a.low > tested[place].high for a in tested)]
    if rivals == [best]:
        return f"{texts[best]} is worth most, and they go down to {texts[worst]}"
    return (
        f"they run from {texts[best]} to {texts[worst]}; the top is "
        f"{abridged([names[place] for place in rivals], 3)}, which cannot be told apart"
    )


def _on_splits(evidence: Evidence, kinds: Sequence[KindResult]) -> Iterator[str]:
    level, uneven = [], []
    for split in dict.fromkeys(kind.split for kind in kinds if kind.split):
        parts = [kind for kind in kinds if kind.split == split and kind.choices]
        shown = [part.worth() for part in parts]
        tested = [part.worth(evidence.comparisons) for part in parts]
        if said := _extremes([part.value for part in parts], shown, tested):
            uneven.append(f"Of {split}, {said}.")
        elif len(parts) > 1:
            level.append(split)
    yield from uneven[:_MOST_SPLITS]
    if level:
        yield f"No difference in worth is detected within {abridged(level)}."


def _on_false_leads(evidence: Evidence, kinds: Sequence[KindResult]) -> Iterator[str]:
    for kind in kinds:
        rate = kind.estimate("win_when_taken", evidence.comparisons)
        is_alike = len(kind.outcome.setups[0].strategies) == 1
        if (
            is_alike
            and rate.low > kind.outcome.setups[0].fair_share
            and evidence.habit(kind) == "harmful"
        ):
            yield (
                f"Seats that take {kind.name} win {kind.estimate('win_when_taken')}, but not "
                "because of it: they would win more without."
            )
            return


def _on_second_level(evidence: Evidence, kinds: Sequence[KindResult]) -> Iterator[str]:
    pairs = [(kind, again) for kind in kinds if (again := evidence.repeat(kind))]
    if not pairs:
        return
    headline = [pair for pair in pairs if evidence.habit(pair[0]) in NOTABLE]
    headline += [p for p in pairs if not p[0].split and evidence.habit(p[0]) == "valuable"]
    same = [a.name for a, b in headline if evidence.habit(a) == evidence.habit(b)]
    other = [
        f"{a.name} is {evidence.habit(b)}".replace("not detected", "not shown to matter")
        for a, b in headline
        if a.name not in same
    ]
    flipped = [
        f"{a.name} ({a.worth()}, then {b.worth()})"
        for a, b in pairs
        if all(each.worth(evidence.comparisons).excludes(0) for each in (a, b))
        and a.worth().value * b.worth().value < 0
    ]
    clauses = [
        f"the verdict is the same for {abridged(same)}" if same else "",
        abridged(other),
        f"the worth changes sign for {abridged(flipped, 3)}" if flipped else "",
    ]
    said = "; ".join(filter(None, clauses)) or "no worth is shown to change its sign"
    yield f"With {evidence.second_level} in every seat, {said}."


def _on_hands(holdings: Sequence[HandResult], comparisons: int) -> Iterator[str]:
    for is_card, what in ((True, "card"), (False, "kind of hand")):
        found = [each for each in holdings if each.is_card == is_card]
        tested = [each.estimate("win", comparisons) for each in found]
        # Those that are surest to matter come first, since a rare hand is measured roughly.
        ordered = sorted(zip(found, tested, strict=True), key=lambda p: min(-p[1].low, p[1].high))
        texts = [(f"{each.label} ({each.estimate('win')})", test) for each, test in ordered]
        sides = {
            "helps": [text for text, test in texts if test.low > 0],
            "hurts": [text for text, test in texts if test.high < 0],
        }
        clauses = [f"it {verb} to hold {abridged(each, 3)}" for verb, each in sides.items() if each]
        if clauses:
            yield f"By {what} at the deal, {'; '.join(clauses)}."
        elif found:
            yield f"No {what} at the deal is shown to change the chance of winning."


def _on_trials(inquiry: Inquiry) -> Iterator[str]:
    if inquiry.doubt:
        yield f"The challenge is unsettled, because {inquiry.doubt}. A larger --budget may help."
        return
    for verdict in ("dominant", "dead", "unused"):
        for finding in [each for each in inquiry.moves if each.verdict == verdict][:_MOST_NAMED]:
            yield f"{verdict.capitalize()}: {finding.name}. {on_finding(finding, inquiry)}"
    if not any(each.verdict in ("dominant", "dead") for each in inquiry.moves):
        yield "The panel and its challengers find no kind of move dominant or dead."


def _at_one_count(evidence: Evidence, players: int) -> Iterator[str]:
    for inquiry in (each for each in evidence.inquiries if each.players == players):
        yield from _on_trials(inquiry)
    kinds = [kind for kind in evidence.kinds if kind.players == players]
    yield from _on_verdicts(evidence, kinds, kinds[0].outcome.setups[0].labels[0])
    kinds = [kind for kind in kinds if evidence.verdict(kind) != "not measured"]
    wholes = [kind for kind in kinds if not kind.split and kind.choices]
    if valued := [kind for kind in wholes if evidence.habit(kind) not in NOTABLE]:
        yield f"What a seat loses when it alone is barred from a kind: {_with_worth(valued)}."
    yield from _on_false_leads(evidence, kinds)
    yield from _on_splits(evidence, kinds)
    yield from _on_second_level(evidence, kinds)
    held = [each for each in evidence.holdings if each.players == players]
    yield from _on_hands(held, len(evidence.holdings))


def findings(evidence: Evidence) -> list[str]:
    several = len(evidence.counts) > 1
    return [
        (f"{players} players: " if several else "") + sentence
        for players in evidence.counts
        for sentence in _at_one_count(evidence, players)
    ]


def warnings(evidence: Evidence) -> Iterator[str]:
    def named(kinds: Sequence[KindResult]) -> str:
        return abridged(list(dict.fromkeys(kind.name for kind in kinds)), 3)

    if ignored := [kind for kind in evidence.kinds if kind.lacks_second_choice("barred")]:
        yield (
            f"{ignored[0].outcome.setups[0].labels[0]} has no second choice when it is barred from "
            f"{named(ignored)}, so no worth is given. Let it choose among the legal moves, with "
            "is_legal or best_move."
        )
    if stalled := [kind for kind in evidence.kinds if kind.count("barred_cut_short")]:
        yield f"With a seat barred from {named(stalled)}, some rounds hit the turn limit."
    if endless := [kind for kind in evidence.kinds if kind.count("barred_lifted")]:
        yield f"With a seat barred from {named(endless)}, the bar was lifted to let games end."


READING_NOTE = (
    "Worth is a seat's win rate with the kind allowed, less its win rate when it alone is barred "
    "from it, on the same deals; it grows with how often the kind comes up. Always is what the "
    "seat gains by taking it whenever it can. The win rate when taken is not causal, since "
    "players who are ahead are offered different moves. Intervals are for each row alone; verdicts "
    f"hold for all rows at once, and call less than {NEGLIGIBLE} negligible."
)
