"""A game in which anything can be done to any pile, and a plain account of what each seat sees."""

from collections import Counter
from typing import NamedTuple

import meeplesim as ms
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.play.match import Match

SEATS, EVERYONE = 3, 3
DECK, STACK, DISCARDS, HAND, SLEEVE = 0, 1, 2, 3, 3 + SEATS
PILES = range(SLEEVE + SEATS)
NAMES = {DECK: "deck", STACK: "stack", DISCARDS: "discards"}
COPIES = {"ace": 2, "bee": 2, "cat": 1, "dog": 1}
A_FLAG = range(2)


class Sandbox(ms.Kit):
    cards = ms.Cards(COPIES)
    deck = ms.Pile(cards, seen_by="nobody")
    stack = ms.Pile(cards, seen_by="nobody")
    discards = ms.Pile(cards)
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    sleeve = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    points = ms.Points()


def pile(state, number):
    if number >= HAND:
        return state.sleeve[number - SLEEVE] if number >= SLEEVE else state.hand[number - HAND]
    return state.deck if number == DECK else state.stack if number == STACK else state.discards


@ms.move(source=PILES, target=PILES, count=range(7), shown=A_FLAG, under=A_FLAG)
def draw(state, seat, source, target, count, shown, under):
    pile(state, source).draw(pile(state, target), count, shown == 1, under == 1)


@ms.move(source=PILES, target=PILES, card=Sandbox.cards, shown=A_FLAG, under=A_FLAG)
def pick(state, seat, source, target, card, shown, under):
    pile(state, source).move(card, to=pile(state, target), shown=shown == 1, under=under == 1)


@ms.move(source=PILES)
def shuffle(state, seat, source):
    pile(state, source).shuffle()


@ms.move(source=PILES, viewer=range(SEATS + 1), count=range(7))
def show(state, seat, source, viewer, count):
    pile(state, source).show(-1 if viewer == EVERYONE else viewer, count)


@ms.move(back=A_FLAG)
def pass_on(state, seat, back):
    state.hand.pass_on(1 - 2 * back)


GAME = ms.assemble(
    Sandbox, name="sandbox", players=SEATS, moves=[draw, pick, shuffle, show, pass_on]
)


def new_match(seed=0, *, plain=False, **options):
    return Match(make_rules(GAME, SEATS, options, plain=plain), seed)


def do(match, kind, *arguments):
    match.apply(GAME.move_number(kind)(*arguments))


def piles_of(match):
    """Each from the bottom up."""
    state = match.state._raw
    sizes, found = state["table"]["sizes"], []
    for number, name in NAMES.items():
        holder = state["table" if number == DISCARDS else "hidden"]
        found.append(tuple(holder["orders"][name][: sizes[name]].tolist()))
    for name in ("hand", "sleeve"):
        found += [tuple(getattr(match.state.private[seat], name)) for seat in range(SEATS)]
    return found


def sees(seat, number):
    return number == DISCARDS or number in (HAND + seat, SLEEVE + seat)


class Step(NamedTuple):
    """What can be done in any deal, since the piles' sizes alone decide what it is."""

    kind: str
    source: int
    target: int
    amount: int
    shown: bool
    under: bool


class Witness:
    """All that one seat has been shown, and the least that it can conclude."""

    def __init__(self, seat):
        self.seat, self.seen = seat, []
        self.certain = [Counter() for _ in PILES]
        self.places = {DECK: [None] * sum(COPIES.values()), STACK: []}

    def moved(self, card, source, target, is_seen, under):
        self.seen.append(card if is_seen else None)
        known_there = self.places[source].pop() if source in self.places else None
        if is_seen or known_there is not None:
            self.certain[source] -= Counter([card])
            self.certain[target][card] += 1
        else:
            self.certain[source] -= Counter(set(self.certain[source]))
        if target in self.places:
            known = card if is_seen else known_there
            self.places[target].insert(0 if under else len(self.places[target]), known)

    def forget_order(self, number):
        if number in self.places:
            self.places[number] = [None] * len(self.places[number])

    def shown(self, number, cards):
        self.seen.append(cards)
        self.certain[number] |= Counter(cards)
        if number in self.places and cards:
            self.places[number][-len(cards) :] = cards

    def passed(self, step, hands):
        self.seen.append(hands[self.seat])
        before = self.certain[HAND : HAND + SEATS]
        self.certain[HAND : HAND + SEATS] = [before[(s - step) % SEATS] for s in range(SEATS)]
        self.certain[HAND + self.seat] = Counter(hands[self.seat])


def _moved_cards(before, after, step, count):
    if step.source < HAND:
        return before[step.source][::-1][:count]
    if step.target < HAND:
        landed = after[step.target]
        return landed[:count][::-1] if step.under else landed[len(landed) - count :]
    return sorted((Counter(before[step.source]) - Counter(after[step.source])).elements())


def take_step(match, step, choice, witnesses):
    """`choice` is the mover's own: which card it picks."""
    before, source, target = piles_of(match), step.source, step.target
    size, is_shown = len(before[source]), step.shown
    if step.kind == "shuffle":
        do(match, "shuffle", source)
        for witness in witnesses:
            witness.forget_order(source)
            witness.seen.append(piles_of(match)[DISCARDS])
    elif step.kind == "pass_on":
        do(match, "pass_on", step.under)
        for witness in witnesses:
            witness.passed(-1 if step.under else 1, piles_of(match)[HAND:SLEEVE])
    elif step.kind == "show":
        viewer, count = target % (SEATS + 1), min(step.amount, size) if source < DISCARDS else size
        do(match, "show", source, viewer, count)
        for witness in (each for each in witnesses if viewer in (each.seat, EVERYONE)):
            witness.shown(source, before[source][size - count :])
    elif size and (source != target or (source < HAND and step.amount == 1)):
        if step.kind == "pick":
            cards = [before[source][choice % size]]
            do(match, "pick", source, target, cards[0], step.shown, step.under)
            is_shown |= source < DISCARDS
            for witness in witnesses:
                witness.forget_order(source)
        else:
            do(match, "draw", source, target, min(step.amount, size), step.shown, step.under)
            cards = _moved_cards(before, piles_of(match), step, min(step.amount, size))
        for witness in witnesses:
            is_seen = is_shown or sees(witness.seat, source) or sees(witness.seat, target)
            for card in cards:
                witness.moved(card, source, target, is_seen, step.under)
