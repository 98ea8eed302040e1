"""Reads and writes positions. No other test of Cardcassonne knows how its records are laid out."""

from collections import Counter

import numpy as np

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.games.cardcassonne import laying, state
from meeplesim._src.sim.games.cardcassonne.game import GAME
from meeplesim._src.sim.games.cardcassonne.knowledge import give_card
from meeplesim._src.sim.games.cardcassonne.options import deck_size
from meeplesim._src.sim.parts.records import clear


def _listed(array):
    return np.asarray(array).tolist()


def shuffled_deck(match):
    """The whole deck as it was shuffled, top card first."""
    return _listed(match.state.hidden.deck[: deck_size(match.rules.namespace())])


def deck(match):
    return shuffled_deck(match)[match.table.dealt :]


def hand(match, seat):
    me = match.state.private[seat]
    copies = _listed(me.hand)
    assert me.cards == sum(1 << card for card, count in enumerate(copies) if count)
    return [card for card, count in enumerate(copies) for _ in range(count)]


def face_down_cards(match):
    """Each face-down card's seat and what it is, by its place."""
    cards = {}
    for seat in range(match.rules.players):
        me = match.state.private[seat]
        for index in range(me.face_down_count):
            cards[me.face_down_place[index]] = (seat, me.face_down_card[index])
    return cards


def unclaimed_rows(match):
    """Each row's unclaimed cards, front to back, as (card, whether it is face down)."""
    table, secrets = match.table, face_down_cards(match)
    first_unclaimed, found = _listed(table.unclaimed_from), [[] for _ in range(cc.ROWS)]
    for place, laid in enumerate(_listed(table.laid[: table.laid_count])):
        card, row, face_down = cc.card_of(laid), cc.row_of(laid), place in secrets
        assert cc.is_face_down(card) == face_down
        if face_down:
            assert cc.laid_by(card) == secrets[place][0]
            card = secrets[place][1]
        if place >= first_unclaimed[row]:
            found[row].append((card, face_down))
    return found


def herds(match, seat):
    """The four herds' sizes, and the wild animals that wait."""
    return [*_listed(match.table.herd[seat]), match.table.waiting_wild_animals[seat]]


def chest(match, seat):
    """The buildings of each kind, and the wild ones."""
    return [*_listed(match.table.chest[seat]), match.table.wild_buildings[seat]]


def card_on_offer(match):
    """The card that is to be cashed or kept, or given a row at the set-up."""
    return match.table.pending


def every_card(match):
    """The cards that have been shown, and those in the hands, face down and in the deck."""
    cards = Counter(dict(enumerate(_listed(match.table.seen))))
    cards.update(deck(match))
    cards.update(card for _, card in face_down_cards(match).values())
    for seat in range(match.rules.players):
        cards.update(hand(match, seat))
    return cards


def set_hand(match, seat, cards):
    assert len(cards) == len(hand(match, seat))
    me = match.state.private[seat]
    clear(me.hand)
    me.cards = 0
    for card in cards:
        give_card(me, card)


def lay(match, row, cards):
    """Add face-up cards to the end of a row, whatever their colour."""
    table = match.table
    for card in cards:
        table.laid[table.laid_count] = cc.play(card, row)
        table.laid_count += 1
        table.unclaimed[row].size += 1
        laying.count_in(table.unclaimed[row], card, cc.is_off_colour(card, row))


def field_limits():
    """Each field's layout, the most that the options let it hold, and the entries it needs."""
    high = {name: getattr(option, "high", 0) for name, option in GAME.options.items()}
    kinds = ("person_counts", "animals_per_colour", "buildings_per_colour", "jokers")
    copies = max(high[name] for name in (*kinds, "wild_animals", "wild_buildings"))
    cards, hand_size, seats = state.LARGEST_DECK, high["hand_size"], max(GAME.players)
    per_card = max(high[name] for name in high if name.endswith("_points"))
    # A card scores by itself, in a herd and in a set; at best, all are threes in one claim.
    score = 3 * cards * per_card + 3 * cards * cards + high["seat_bonus"]
    layout = GAME.state_layout
    table, me, lot = layout["table"], layout["private"].base, layout["table"]["claim"].base
    return [
        (lot["cards"], copies, cc.CARD_KINDS),
        *((lot[name], cards, 1) for name in lot.names if name != "cards"),
        (lot["person_values"], 3 * cards, 1),
        (table["turns_left"], (hand_size + 1) * seats, 1),
        (table["laid"], GAME.moves - 1, cards),
        *((table[name], cards, 1) for name in ("dealt", "laid_count", "leftovers", "next_place")),
        *((table[name], cards, 1) for name in ("unclaimed_from", "claim_from", "claim_to")),
        *((table[name], hand_size, seats) for name in ("cards_played", "claim_turn")),
        (table["herd"], high["animals_per_colour"] + high["wild_animals"], seats * cc.COLOURS),
        (table["waiting_wild_animals"], high["wild_animals"], seats),
        (table["chest"], high["buildings_per_colour"], seats * cc.COLOURS),
        (table["wild_buildings"], high["wild_buildings"], seats),
        *((table[name], score, seats) for name in ("score", "scored_before", "chest_points")),
        (table["seen"], copies, cc.CARD_KINDS),
        (me["hand"], hand_size, cc.CARD_KINDS),
        (me["face_down_card"], cc.CARD_KINDS, hand_size),
        (me["face_down_place"], cards, hand_size),
        (layout["hidden"]["deck"], cc.CARD_KINDS, cards),
        (layout["tally"].base["starter_lead"], 2 * seats * score, 1),
    ]
