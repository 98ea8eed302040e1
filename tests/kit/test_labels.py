"""Ordinary Python about cards and labels means the same compiled as it does in Python."""

import numpy as np
import pytest

import meeplesim as ms
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.play.match import Match

SEASON = ms.Axis("season", ["spring", "summer", "autumn"])
PRICES = {"Oak": 5, "Elm": 7, "Ash": 9}
BY_NUMBER = {0: 10, 1: 20, 2: 30}


class Wood(ms.Kit):
    cards = ms.Cards([{"name": name, "count": 3, "height": PRICES[name] % 7} for name in PRICES])
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    season = ms.OneOf(SEASON)
    sown = ms.OneOf(SEASON).per(ms.SEAT)
    found = ms.Count().per(ms.Axis("question", 12))
    points = ms.Points()


def deal(state, first=1):
    for name in ("Oak", "Elm", "Ash"):
        state.deck.move(name, to=state.hand[first])
    state.deck.move("Elm", to=state.hand[0])
    state.seat = first


def may_sow(view, card, season):
    return len(view.hand[0]) == 1 and card != view.hand[0] and season != "autumn"


@ms.move(card=Wood.hand, season=SEASON, when=may_sow)
def sow(state, seat, card, season):
    state.season = "autumn" if season == "summer" else "spring"
    state.sown[seat] = "summer"
    state.sown[0] = -1
    by_height = sorted(state.hand[seat], key=lambda each: state.cards.height[each])
    state.found[0] = state.season == "autumn"
    state.found[1] = state.sown[seat] == season
    state.found[2] = state.sown[0] == "none"
    state.found[3] = state.sown[0] == "autumn"
    state.found[4] = len(state.cards)
    state.found[5] = sum(state.cards.height[each] for each in state.cards)
    state.found[6] = PRICES[card] + BY_NUMBER[card]
    state.found[7] = card in {"Ash", "Oak"}
    state.found[8] = by_height[0] == "Elm"
    state.found[9] = state.hand[0].count("Elm") * SEASON["summer"]
    state.found[10] = (state.sown == 1).sum()
    state.found[11] = PRICES.get(state.hand[0][0], 0)
    state.over = True


GAME = ms.assemble(Wood, name="wood", players=2, start=deal, moves=[sow])


@pytest.mark.parametrize("plain", [False, True])
def test_labels_are_compared_with_text_and_assigned_from_it(plain):
    match = Match(make_rules(GAME, 2, {}, plain=plain), seed=1)
    names = [GAME.named_moves[number].name for number in match.legal_moves()]
    assert names == [
        f"sow({card}, {each})" for card in ("Elm", "Ash") for each in SEASON.labels[:2]
    ]
    match.apply(match.legal_moves()[-1])
    assert list(match.table.found) == [1, 1, 1, 0, 3, 7, 39, 1, 1, 1, 1, 7]


@pytest.mark.parametrize("plain", [False, True])
def test_a_strategy_compares_labels_too(plain):
    sowing = GAME.move_number("sow")

    @ms.strategy(GAME)
    def picky(view):
        for card in view.me.hand:
            if card == "Ash" and view.table.season == "spring" and "Oak" in view.me.hand:
                return sowing(card=card, season=1)
        return -1

    assert ms.simulate(GAME, strategies=picky, games=2, seed=1, plain=plain).games


@pytest.mark.parametrize("plain", [False, True])
def test_none_is_a_label_where_no_other_is_mentioned(plain):
    @ms.move()
    def forget(state, seat):
        state.season = "none"
        state.found[1] = state.season == "none"
        state.over = True

    match = Match(
        make_rules(ms.assemble(Wood, name="x", players=2, moves=[forget]), 2, {}, plain=plain), 1
    )
    match.apply(0)
    assert (match.table.season, match.table.found[1]) == (-1, 1)


@pytest.mark.slow
def test_a_labelled_card_is_still_a_number():
    @ms.move(card=Wood.hand)
    def reckon(state, seat, card):
        cards = list(state.hand[seat])
        cards.append(1)
        other = state.hand[0][0]
        state.found[0] = min(card, other) + max(card, other, 0) + abs(card) + card // 2 + (-card)
        state.found[1] = sorted(cards)[1] + cards.index(card) + cards.count(1) + len(set(cards))
        state.found[2] = np.array(cards).sum() + sum(range(card)) + int(card) + round(card / 2)
        state.found[3] = (card if seat else 7) + (card, 5)[seat] + {card: 4}[card] + (1 << card)
        state.found[4] = np.maximum(card, 1) + (card in cards) + (card in (1, 2)) + bool(card)
        best = -1
        for each in (card, 1, seat):
            state.found[6] += each
        for place, each in enumerate(cards):
            if each > best or each == "Oak":
                best = each + place
        state.found[5] = best + max(cards)
        state.over = True

    game = ms.assemble(Wood, name="reckoning", players=2, start=deal, moves=[reckon])
    matches = [Match(make_rules(game, 2, {}, plain=plain), seed=1) for plain in (False, True)]
    for match in matches:
        match.apply(2)
    assert list(matches[0].table.found) == list(matches[1].table.found)
    assert matches[0].table.found[0] == 4


def by_text(state, seat):
    state.found["spring"] = 1


def misspelt(state, seat):
    state.over = state.season == "sumer"


def assigned_misspelt(state, seat):
    state.season = "sumer"


def no_such_card(state, seat):
    state.over = "Birch" in state.hand[seat]


def growing(state, seat):
    heights = {}
    for card in state.hand[seat]:
        heights[card] = heights.get(card, 0) + 1
    state.over = len(heights) > 0


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (misspelt, "sumer|check the spelling"),
        (assigned_misspelt, "sumer"),
        (no_such_card, "Birch"),
        (by_text, r'write AXIS\["spring"\]'),
        (growing, "a dictionary cannot grow"),
    ],
)
def test_what_is_refused_says_what_to_write(rule, said):
    game = ms.assemble(Wood, name="faulty", players=2, moves=[ms.move()(rule)])
    with pytest.raises(ms.InputError) as error:
        ms.simulate(game, games=2, seed=1)
    assert error.match(said)
    assert "test_labels.py, line" in str(error.value)
