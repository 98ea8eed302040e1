"""Masquerade: a deduction game with sixteen cards, for 2 to 4 players.

You hold one card. On your turn you draw another, and play one of the two. A round goes to the last
guest at the ball, or else to the highest card. Whoever first wins enough rounds wins the game.

meeplesim replay deduction --load examples/deduction.py --players 3 -s sleuth --seat 1
"""

import meeplesim as ms

GUESTS = {
    "Usher": 5,  # Name a rival's card. If you are right, the rival is out.
    "Gossip": 2,  # Look at a rival's card.
    "Fencer": 2,  # Compare cards with a rival. The lower one is out.
    "Veil": 2,  # Nobody can choose you until your next turn.
    "Juggler": 2,  # Any seat discards its card, and draws another.
    "Dancer": 1,  # Swap cards with a rival.
    "Duenna": 1,  # You must play her if you also hold a Juggler or the Dancer.
    "Host": 1,  # If you ever discard him, you are out.
}


class Masquerade(ms.Kit):
    wins_needed = ms.Integer(3, 1, 10, help="The rounds that win the game.")

    cards = ms.Cards(
        {"name": name, "count": count, "rank": rank}
        for rank, (name, count) in enumerate(GUESTS.items(), start=1)
    )
    deck = ms.Pile(cards, seen_by="nobody")
    reserve = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    played = ms.Pile(cards).per(ms.SEAT)

    veiled = ms.YesNo().per(ms.SEAT)
    rounds_won = ms.Points()


def deal(state: Masquerade, first: int = 0) -> None:
    state.reserve.move_all(to=state.deck)
    for seat in range(state.players):
        state.hand[seat].move_all(to=state.deck, shown=True)
        state.played[seat].move_all(to=state.deck)
        state.out[seat] = False
        state.veiled[seat] = False
    state.deck.shuffle()
    state.deck.draw(to=state.reserve)
    for seat in range(state.players):
        state.deck.draw(to=state.hand[seat])
    state.seat = first


def rank(state: Masquerade, seat: int) -> int:
    return int(state.cards.rank[state.hand[seat][0]])


def send_home(state: Masquerade, seat: int) -> None:
    state.hand[seat].move_all(to=state.played[seat])
    state.out[seat] = True


def is_open(view: ms.Seen, target: int) -> bool:
    return not (view.out[target] or view.veiled[target])


def is_open_rival(view: ms.Seen, target: int) -> bool:
    return target != view.seat and is_open(view, target)


@ms.move(
    target=ms.SEAT,
    guess=Masquerade.cards,
    when=lambda view, target, guess: is_open_rival(view, target) and guess != "Usher",
)
def unmask(state: Masquerade, seat: int, target: int, guess: int) -> None:
    if guess in state.hand[target]:
        send_home(state, target)


@ms.move(target=ms.SEAT, when=is_open_rival)
def peek(state: Masquerade, seat: int, target: int) -> None:
    state.hand[target].show(to=seat)


@ms.move(target=ms.SEAT, when=is_open_rival)
def duel(state: Masquerade, seat: int, target: int) -> None:
    state.hand[target].show(to=seat)
    state.hand[seat].show(to=target)
    if rank(state, seat) != rank(state, target):
        send_home(state, seat if rank(state, seat) < rank(state, target) else target)


@ms.move(target=ms.SEAT, when=is_open)
def juggle(state: Masquerade, seat: int, target: int) -> None:
    if state.hand[target].draw(to=state.played[target]) == "Host":
        send_home(state, target)
    else:
        (state.deck if state.deck else state.reserve).draw(to=state.hand[target])


@ms.move(target=ms.SEAT, when=is_open_rival)
def swap(state: Masquerade, seat: int, target: int) -> None:
    mine = state.hand[seat][0]
    theirs = state.hand[target][0]
    state.hand[seat].move(mine, to=state.hand[target])
    state.hand[target].move(theirs, to=state.hand[seat])


def may_play(view: ms.Seen, card: ms.Card) -> bool:
    return not (card in ("Juggler", "Dancer") and "Duenna" in view.hand)


@ms.move(card=Masquerade.hand, when=may_play)
def play(state: Masquerade, seat: int, card: ms.Card) -> None:
    state.hand[seat].move(card, to=state.played[seat])
    if card == "Usher":
        state.ask(seat, unmask)
    elif card == "Gossip":
        state.ask(seat, peek)
    elif card == "Fencer":
        state.ask(seat, duel)
    elif card == "Veil":
        state.veiled[seat] = True
    elif card == "Juggler":
        state.ask(seat, juggle)
    elif card == "Dancer":
        state.ask(seat, swap)
    elif card == "Host":
        send_home(state, seat)


def draw(state: Masquerade, seat: int) -> None:
    state.veiled[seat] = False
    state.deck.draw(to=state.hand[seat])


def end_round_if_due(state: Masquerade, seat: int) -> None:
    if state.deck and state.seats_in() > 1:
        return
    # Equal cards are settled by the cards played, and then by the order of the next turns.
    guests = state.seats_from(seat + 1)
    winner = max(guests, key=lambda guest: (rank(state, guest), len(state.played[guest])))
    state.say(f"seat {winner + 1} wins the round, holding the {state.hand[winner][0]}")
    state.rounds_won[winner] += 1
    state.over = state.rounds_won[winner] == state.wins_needed
    if not state.over:
        deal(state, winner)


GAME = ms.assemble(
    Masquerade,
    name="deduction",
    players=range(2, 5),
    start=deal,
    phases=[ms.Phase("turn", [play], start=draw, end=end_round_if_due)],
)

TARGET = ms.move_reader(GAME, "target")
GUESS = ms.move_reader(GAME, "guess")


def is_known(view: ms.View, move: int) -> bool:
    """The card that is named is known to be in the target's hand."""
    return GUESS(move) >= 0 and GUESS(move) in view.me.known.hand[TARGET(move)]


def is_hopeless(view: ms.View, move: int) -> bool:
    """Every copy of the card that is named has been played, or is in the seat's own hand."""
    if GUESS(move) < 0:
        return False
    seen = view.me.hand.count(GUESS(move))
    for seat in range(view.rules.players):
        seen += view.table.played[seat].count(GUESS(move))
    return bool(seen == view.rules.cards.count[GUESS(move)])


def hits_itself(view: ms.View, move: int) -> bool:
    """The target is the seat that chooses it."""
    return bool(TARGET(move) == view.table.seat)


sleuth = ms.like(
    "random",
    never=["play(Host)", is_hopeless, hits_itself],
    prefer=[is_known, "play(Veil)", "play(rank<=2)", "play(Juggler)", "play(Duenna)"],
    name="sleuth",
    game=GAME,
)
