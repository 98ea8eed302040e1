"""A deck-builder for two, with its cards in deck_builder.csv. docs/effects.md explains it.

meeplesim simulate deck-builder --load examples/deck_builder.py -s money -s money-and-draw
"""

import meeplesim as ms


class Realm(ms.Kit):
    cards = ms.Cards("deck_builder.csv")
    supply = ms.Pile(cards)
    ashes = ms.Pile(cards)
    deck = ms.Pile(cards, seen_by="nobody").per(ms.SEAT)
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    in_play = ms.Pile(cards).per(ms.SEAT)
    discards = ms.Pile(cards).per(ms.SEAT)

    actions = ms.Count(0)
    buys = ms.Count(0)
    coins = ms.Count(0)
    land = ms.Points(cards)


def draw(state: Realm, seat: int, count: int) -> None:
    for _ in range(count):
        if not state.deck[seat]:
            state.discards[seat].move_all(to=state.deck[seat])
            state.deck[seat].shuffle()
        if state.deck[seat]:
            state.deck[seat].draw(to=state.hand[seat])


def gain(state: Realm, seat: int, card: int) -> None:
    state.supply.move(card, to=state.discards[seat])
    state.land[seat, card] += state.cards.points[card]


def set_up(state: Realm) -> None:
    for seat in range(state.players):
        for card in [Realm.cards["Penny"]] * 7 + [Realm.cards["Croft"]] * 3:
            gain(state, seat, card)
        draw(state, seat, 5)


@ms.move(card=Realm.hand)
def burn(state: Realm, seat: int, card: int) -> None:
    state.hand[seat].move(card, to=state.ashes)
    state.land[seat, card] -= state.cards.points[card]


@ms.move(card=Realm.hand)
def discard(state: Realm, seat: int, card: int) -> None:
    state.hand[seat].move(card, to=state.discards[seat])


@ms.move(card=Realm.hand, when=lambda view, card: view.cards.type[card] == "action")
def play(state: Realm, seat: int, card: ms.Card) -> None:
    state.hand[seat].move(card, to=state.in_play[seat])
    state.actions += state.cards.actions[card] - 1
    state.buys += state.cards.buys[card]
    state.coins += state.cards.coins[card]
    draw(state, seat, state.cards.draws[card])
    if card == "Kiln":
        state.ask(seat, burn, up_to=4)
    if card == "Tollgate":
        for rival in state.rivals(seat):
            state.ask(rival, discard, times=len(state.hand[rival]) - 3)


@ms.move(card=Realm.supply, when=lambda view, card: view.cards.cost[card] <= view.coins)
def buy(state: Realm, seat: int, card: int) -> None:
    gain(state, seat, card)
    state.coins -= state.cards.cost[card]
    state.buys -= 1


def begin_turn(state: Realm, seat: int) -> None:
    state.actions = 1
    state.buys = 1
    state.coins = 0


def lay_treasures(state: Realm, seat: int) -> None:
    for card in state.hand[seat]:
        if state.cards.type[card] == "treasure":
            state.hand[seat].move(card, to=state.in_play[seat])
            state.coins += state.cards.coins[card]


def clean_up(state: Realm, seat: int) -> None:
    state.hand[seat].move_all(to=state.discards[seat])
    state.in_play[seat].move_all(to=state.discards[seat])
    draw(state, seat, 5)
    sold_out = sum(card not in state.supply for card in state.cards)
    state.cut_short = state.turns == 500  # a guard, for variants in which nobody can buy land
    state.over = "Citadel" not in state.supply or sold_out >= 3 or state.cut_short


def has_had_fewer_turns(state: Realm, seat: int) -> bool:
    return seat > state.active


ACTING = ms.Phase(
    "acting", [play], start=begin_turn, until=lambda state, seat: not state.actions, optional=True
)
BUYING = ms.Phase(
    "buying",
    [buy],
    start=lay_treasures,
    until=lambda state, seat: not state.buys,
    optional=True,
    end=clean_up,
)
GAME = ms.assemble(
    Realm,
    name="deck-builder",
    players=2,
    start=set_up,
    phases=[ACTING, BUYING],
    tie_break=has_had_fewer_turns,
)

HABITS = ["discard(type=land)", "discard(Penny)", "play", "buy(Citadel)", "buy(Ducat)"]
money = ms.like("random", prefer=[*HABITS, "buy(Florin)", "done"], name="money", game=GAME)
money_and_draw = ms.like(
    "random",
    prefer=[*HABITS, "buy(Almanac, owned[Almanac]<1)", "buy(Florin)", "done"],
    name="money-and-draw",
    game=GAME,
)
