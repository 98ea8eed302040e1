"""Lost Cities, the card game, written with the kit. docs/games/lost-cities.md has the rules.

meeplesim simulate lost-cities-kit --load examples/lost_cities_kit.py -s search -s random
"""

import meeplesim as ms

WAGER = 0
CARDS = ms.Cards(
    {"name": f"{colour} {value or 'wager'}", "count": 1 if value else 3}
    | {"colour": colour, "value": value}
    for colour in ("red", "green", "blue", "white", "yellow")
    for value in (WAGER, *range(2, 11))
)
COLOUR = CARDS.axis("colour")


class LostCities(ms.Kit):
    rounds = ms.Integer(3, 1, 50, help="Rounds in a game.")
    hand_size = ms.Integer(8, 1, 29, help="Cards in each hand.")
    expedition_cost = ms.Integer(20, 0, 1000, help="What an expedition costs, before wagers.")
    bonus_cards = ms.Integer(8, 1, 20, help="The cards that earn an expedition its bonus.")
    bonus_points = ms.Integer(20, 0, 1000, help="The bonus for a long expedition.")
    turn_limit = ms.Integer(2000, 1, 10_000, help="A guard, not a rule: the turns in a round.")

    cards = CARDS
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    expedition = ms.Pile(cards).per(ms.SEAT, COLOUR)
    discards = ms.Pile(cards).per(COLOUR)

    reached = ms.Count(0).per(ms.SEAT, COLOUR)
    just_discarded = ms.OneOf(COLOUR)
    starter = ms.OneOf(ms.SEAT)
    turns_left = ms.Count(bookkeeping=True)
    expeditions = ms.Points()


def deal(state: LostCities) -> None:
    for seat in range(2):
        state.deck.draw(to=state.hand[seat], count=state.hand_size)
    state.seat = state.starter
    state.turns_left = state.turn_limit
    state.just_discarded = -1


def worth(state: LostCities, seat: int, colour: int) -> int:
    played = state.expedition[seat, colour]
    total = 0
    stake = 1
    for card in played:
        total += state.cards.value[card]
        stake += state.cards.value[card] == WAGER
    bonus = state.bonus_points if len(played) >= state.bonus_cards else 0
    return (total - state.expedition_cost) * stake + bonus if played else 0


def may_play(view: ms.Seen, card: int) -> bool:
    """Numbers must rise, and wagers come before them."""
    return view.cards.value[card] >= view.reached[view.seat, view.cards.colour[card]]


@ms.move(card=LostCities.hand, when=may_play)
def play(state: LostCities, seat: int, card: int) -> None:
    colour = state.cards.colour[card]
    before = worth(state, seat, colour)
    state.hand[seat].move(card, to=state.expedition[seat, colour])
    state.expeditions[seat] += worth(state, seat, colour) - before
    state.reached[seat, colour] = state.cards.value[card]


@ms.move(card=LostCities.hand)
def discard(state: LostCities, seat: int, card: int) -> None:
    state.just_discarded = state.cards.colour[card]
    state.hand[seat].move(card, to=state.discards[state.just_discarded])


@ms.move()
def draw(state: LostCities, seat: int) -> None:
    state.deck.draw(to=state.hand[seat])


def may_take(view: ms.Seen, colour: int) -> bool:
    return colour != view.just_discarded and len(view.discards[colour]) > 0


@ms.move(colour=COLOUR, when=may_take)
def take(state: LostCities, seat: int, colour: int) -> None:
    state.discards[colour].draw(to=state.hand[seat])


def finish_turn(state: LostCities, seat: int) -> None:
    state.just_discarded = -1
    state.turns_left -= 1
    state.end_turn()
    if not state.deck or not state.turns_left:
        finish_round(state)


def finish_round(state: LostCities) -> None:
    state.cut_short |= len(state.deck) > 0
    state.round += 1
    state.over = state.round == state.rounds
    if state.over:
        return
    for seat in range(2):
        state.reached[seat][:] = 0
        state.hand[seat].move_all(to=state.deck, shown=True)
        for pile in state.expedition[seat]:
            pile.move_all(to=state.deck)
    for pile in state.discards:
        pile.move_all(to=state.deck)
    state.deck.shuffle()
    lead = state.expeditions[1] - state.expeditions[0]
    state.starter = int(lead > 0) if lead else 1 - state.starter
    deal(state)


GAME = ms.assemble(
    LostCities,
    name="lost-cities-kit",
    players=2,
    start=deal,
    phases=[
        ms.Phase("laying", [play, discard]),
        ms.Phase("drawing", [draw, take], end=finish_turn),
    ],
)
