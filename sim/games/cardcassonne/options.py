"""Cardcassonne's options and named variants."""

from meeplesim._src.sim.toolkit import Choice, Depends, Flag, Integer, IntegerList, Options, Variant

from .cards import COLOURS
from .state import (
    LARGEST_DECK,
    LARGEST_HAND,
    LARGEST_HERD_TABLE,
    MOST_COPIES,
    MOST_PLAYERS,
    MOST_WILD_BUILDINGS,
)

LAST_CLAIMER, LEFT_OF_LAST_CLAIMER = range(2)
STAY, MOVE, PLAIN = range(3)
_MOST_POINTS = 10_000


def deck_size(rules: "Rules") -> int:
    persons = [*rules.person_counts]
    persons += persons[-1:] * (3 - len(persons))  # the last entry holds
    coloured = sum(persons) + rules.animals_per_colour + rules.buildings_per_colour
    return COLOURS * coloured + rules.wild_animals + rules.wild_buildings + rules.jokers


def _rounds_in_deck(rules: "Rules") -> int:
    return (deck_size(rules) - rules.opening_cards) // (rules.players * rules.hand_size)


def _points(default: int, help: str) -> Integer:
    return Integer(default, -_MOST_POINTS, _MOST_POINTS, help=help)


class Rules(Options):
    person_counts = IntegerList(
        (8, 5, 3), 0, MOST_COPIES, longest=3, help="Persons of value 1, 2 and 3 in each colour."
    )
    animals_per_colour = Integer(9, 0, MOST_COPIES, help="Animals in each colour.")
    buildings_per_colour = Integer(5, 0, MOST_COPIES, help="Buildings in each colour.")
    wild_animals = Integer(4, 0, MOST_COPIES, help="Wild animals in the deck.")
    wild_buildings = Integer(4, 0, MOST_WILD_BUILDINGS, help="Wild buildings in the deck.")
    jokers = Integer(2, 0, MOST_COPIES, help="Jokers (the dragon and the fairy) in the deck.")
    opening_cards = Integer(10, 0, 100, help="Cards turned up into the rows at the set-up.")
    hand_size = Integer(
        Depends(
            lambda rules: {2: 6, 3: 5, 4: 5, 5: 4}[rules.players],
            "6, 5, 5 or 4 with 2, 3, 4 or 5 players",
        ),
        1,
        LARGEST_HAND,
        help="Cards dealt to each player in each round.",
    )
    rounds = Integer(
        Depends(_rounds_in_deck, "as many as the deck can deal"),
        1,
        LARGEST_DECK // 2,
        help="Rounds in a game. Cards left over are unused.",
    )
    face_down_cards = Integer(
        1, 0, LARGEST_HAND, help="How many of a player's first cards in a round go face down."
    )
    joker_points = _points(10, "Points for a joker.")
    off_colour_points = _points(10, "Points for an off-colour person, or for cashing a card.")
    lone_wild_animal_points = _points(3, "Points for a wild animal claimed without any herd.")
    animal_points = IntegerList(
        (3, 6, 9, 11, 14, 17, 19, 22, 25),
        -_MOST_POINTS,
        _MOST_POINTS,
        longest=LARGEST_HERD_TABLE,
        help="Points for a herd of 1, 2, 3 and more animals. The last entry holds past the end.",
        assumed="Only 6 for two animals and 14 for five are published; the rest is the line "
        "through them, rounded.",
        plausible=(
            (3, 6, 9, 12, 14, 16, 18, 19, 20),
            (3, 6, 8, 11, 14, 18, 23, 29, 36),
            (3, 6, 9, 11, 14, 17, 19, 22, 25, 27, 30, 33, 35),
        ),
    )
    building_points = IntegerList(
        (0, 5, 15, 30),
        -_MOST_POINTS,
        _MOST_POINTS,
        longest=COLOURS,
        help="Points for a set of 1, 2, 3 and 4 kinds of building.",
    )
    next_starter = Choice(
        "last_claimer",
        ("last_claimer", "left_of_last_claimer"),
        help="Who starts the next round.",
        assumed="The sources disagree: one review has the last claimer's left neighbour start.",
        plausible=("left_of_last_claimer",),
    )
    empty_claims = Flag(
        True,
        help="Whether a meeple may claim no cards while another move is possible.",
        assumed="No source says whether a claim may be empty.",
        plausible=(False,),
    )
    leftover_off_colour = Choice(
        "stay",
        ("stay", "move", "plain"),
        help="An unclaimed off-colour card stays off colour, moves to its own colour's row, or "
        "stays as a plain card.",
        assumed="No source says what becomes of an off-colour card that nobody claims.",
        plausible=("move", "plain"),
    )
    seat_bonus = IntegerList(
        Depends(lambda rules: (0,) * rules.players, "none"),
        -_MOST_POINTS,
        _MOST_POINTS,
        shortest=0,
        longest=MOST_PLAYERS,
        last_holds=False,
        help="A house rule: points at the end for seat 1, 2 and so on. Seats left out get none.",
    )


VARIANTS = {
    "open-cards": Variant("No card is played face down.", {"face_down_cards": 0}),
    "no-wilds": Variant(
        "No wild animals, wild buildings or jokers, which also makes the game a round shorter.",
        {"wild_animals": 0, "wild_buildings": 0, "jokers": 0},
    ),
}

ASSUMPTIONS = (
    "Claimed cards are shown to everyone when a round is scored.",
    "A player with a herd must put every wild animal, new or waiting, into a herd for good.",
    "Equal scores are settled by the most building cards, wild ones included; then the win is "
    "shared.",
    "Players remember every card that was ever face up, so they know every chest.",
)


def conflict(rules: Rules) -> str | None:
    cards, rounds = deck_size(rules), _rounds_in_deck(rules)
    deal = f"{rules.opening_cards} opening cards and {rules.players} hands of {rules.hand_size}"
    if cards > LARGEST_DECK:
        return f"the deck would have {cards} cards, and the most is {LARGEST_DECK}"
    if rounds < 1:
        return f"a deck of {cards} cards is too small to deal {deal}"
    if rules.rounds > rounds:
        return f"rounds is {rules.rounds}, but {cards} cards last only {rounds} with {deal}"
    if any(rules.seat_bonus[rules.players :]):
        return f"seat_bonus gives points to more seats than the {rules.players} in play"
    return None


def consequences(rules: Rules) -> dict[str, int]:
    dealt = rules.opening_cards + rules.rounds * rules.players * rules.hand_size
    return {"cards in the deck": deck_size(rules), "unused cards": deck_size(rules) - dealt}
