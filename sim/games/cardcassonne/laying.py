"""The four rows: laying cards, claiming them, turning them up, and clearing claims away."""

from meeplesim._src.sim.toolkit import clear, copy_into

from .cards import (
    FACE_DOWN,
    ROWS,
    card_of,
    colour_of,
    is_off_colour,
    is_person,
    play,
    row_of,
    value_of,
)
from .knowledge import show
from .options import MOVE, PLAIN, STAY, Rules
from .state import Lot, Private, State, Table


def count_in(lot: Lot, card: int, off_colour: bool) -> None:
    """Add a face-up card to a lot's counts, but not to its size."""
    counts_as_person = is_person(card) & (not off_colour)
    lot.cards[card] += 1
    lot.persons += counts_as_person
    lot.person_values += value_of(card) * counts_as_person
    lot.off_colour_persons += off_colour & is_person(card)
    lot.off_colour_others += off_colour & (not is_person(card))


def plain_leftovers(table: Table, rules: Rules) -> int:
    """The cards at places below this never count as off colour."""
    return table.leftovers if rules.leftover_off_colour == PLAIN else 0


def counts_as_off_colour(table: Table, rules: Rules, place: int) -> bool:
    """Whether the face-up card at a place is off colour under the rules in force."""
    is_plain = place < plain_leftovers(table, rules)
    return is_off_colour(card_of(table.laid[place]), row_of(table.laid[place])) & (not is_plain)


def _lay(table: Table, shown: int, row: int) -> None:
    table.laid[table.laid_count] = play(shown, row)
    table.laid_count += 1
    table.unclaimed[row].size += 1


def lay_face_up(table: Table, card: int, row: int) -> None:
    _lay(table, card, row)
    count_in(table.unclaimed[row], card, off_colour=False)


def lay_face_down(table: Table, me: Private, card: int, row: int) -> None:
    me.face_down_card[me.face_down_count] = card
    me.face_down_place[me.face_down_count] = table.laid_count
    me.face_down_count += 1
    _lay(table, FACE_DOWN + table.seat, row)
    table.unclaimed[row].face_down += 1


def place_meeple(table: Table, seat: int, row: int) -> None:
    """The meeple takes the row's cards back to the previous meeple."""
    copy_into(table.claim[seat], table.unclaimed[row])
    clear(table.unclaimed[row])
    table.claim_row[seat] = row
    table.claim_turn[seat] = table.cards_played[seat]
    table.claim_from[seat] = table.unclaimed_from[row]
    table.claim_to[seat] = table.unclaimed_from[row] = table.laid_count
    table.last_claimer = seat


def has_unclaimed_cards(table: Table) -> bool:
    cards = 0
    for row in range(ROWS):
        cards += table.unclaimed[row].size
    return cards > 0


def is_claimed(table: Table, place: int) -> bool:
    return place < table.unclaimed_from[row_of(table.laid[place])]


def claimer_of(table: Table, rules: Rules, place: int) -> int:
    """The seat that has claimed the card at a place, or -1."""
    row, claimer = row_of(table.laid[place]), -1
    for seat in range(rules.players):
        within = (table.claim_from[seat] <= place) & (place < table.claim_to[seat])
        claimer = seat if within & (table.claim_row[seat] == row) else claimer
    return claimer


def turn_up(state: State, rules: Rules, only_claimed: bool) -> None:
    """Show the face-down cards, or only those that a meeple has claimed."""
    table = state.table
    for seat in range(rules.players):
        owner, still_down = state.private[seat], 0
        for index in range(owner.face_down_count):
            card, place = owner.face_down_card[index], owner.face_down_place[index]
            if only_claimed and not is_claimed(table, place):
                owner.face_down_card[still_down], owner.face_down_place[still_down] = card, place
                still_down += 1
                continue
            row = row_of(table.laid[place])
            lot = (
                table.claim[claimer_of(table, rules, place)]
                if only_claimed
                else table.unclaimed[row]
            )
            table.laid[place] = play(card, row)
            show(table, card)
            lot.face_down -= 1
            count_in(lot, card, is_off_colour(card, row))
        owner.face_down_count = still_down


def _move_off_colour_cards_home(table: Table) -> None:
    for row in range(ROWS):
        place = 0
        while place < table.laid_count:
            card = card_of(table.laid[place])
            if row_of(table.laid[place]) == row and is_off_colour(card, row):
                for later in range(place + 1, table.laid_count):
                    table.laid[later - 1] = table.laid[later]
                table.laid[table.laid_count - 1] = play(card, colour_of(card))
            else:
                place += 1


def clear_claims_away(table: Table, rules: Rules) -> None:
    """Leave only the unclaimed cards in the rows. They must all be face up."""
    first = table.laid_count
    for row in range(ROWS):
        first = min(first, table.unclaimed_from[row])
    kept = 0
    for place in range(first, table.laid_count):
        stays = not is_claimed(table, place)
        table.laid[kept] = table.laid[place]
        kept += stays
    table.laid_count = table.leftovers = kept
    clear(table.unclaimed_from)
    clear(table.claim)
    if rules.leftover_off_colour == STAY:
        return
    if rules.leftover_off_colour == MOVE:
        _move_off_colour_cards_home(table)
    clear(table.unclaimed)
    for place in range(kept):
        lot = table.unclaimed[row_of(table.laid[place])]
        lot.size += 1
        count_in(lot, card_of(table.laid[place]), off_colour=False)
