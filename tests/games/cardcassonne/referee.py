"""Cardcassonne as the rules page tells it, in plain Python that shares no code with the engine.

The game is one script. Wherever a player has a choice, it yields the seat and the legal moves,
and is sent the move that was made.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

COLOURS = ("blue", "yellow", "red", "green")


class Card(NamedTuple):
    kind: str
    colour: str | None = None
    value: int = 0

    @property
    def wild(self):
        return self.colour is None


JOKER, WILD_ANIMAL, WILD_BUILDING = Card("joker"), Card("animal"), Card("building")


@dataclass
class Laid:
    """A card in a row."""

    card: Card
    off_colour: bool
    face_down: bool = False


@dataclass
class Player:
    hand: list = field(default_factory=list)
    cards_played: int = 0
    claim: list | None = None
    """None while the player still has the meeple."""
    herds: Counter = field(default_factory=Counter)
    waiting_wild_animals: int = 0
    chest: list = field(default_factory=list)
    points: Counter = field(default_factory=Counter)
    """By source, without what is only added at the end."""
    cards_before_claim: int = 0
    tally: Counter = field(default_factory=Counter)


def full_deck(rules):
    deck = [JOKER] * rules.jokers
    deck += [WILD_ANIMAL] * rules.wild_animals + [WILD_BUILDING] * rules.wild_buildings
    for colour in COLOURS:
        for value in (1, 2, 3):
            deck += [Card("person", colour, value)] * look_up(rules.person_counts, value)
        deck += [Card("animal", colour)] * rules.animals_per_colour
        deck += [Card("building", colour)] * rules.buildings_per_colour
    return deck


def look_up(table, number):
    """The entry for 1, 2, ...; the last one holds past the end."""
    return table[min(number, len(table)) - 1]


def persons_score(cards):
    return sum(card.value for card in cards) * len(cards)


@cache
def chest_score(kinds, wilds, table):
    """Try every way to give the wild buildings a kind."""

    def sets_score(left):
        points = 0
        while left:
            points += look_up(table, len(left))
            left -= Counter(set(left))
        return points

    ways = combinations_with_replacement(COLOURS, wilds)
    return max(sets_score(Counter(kinds + way)) for way in ways)


class Referee:
    def __init__(self, rules, deck):
        """`deck` is the shuffled deck, top card first."""
        self.rules, self.deck = rules, list(deck)
        self.rows = {colour: [] for colour in COLOURS}
        """Only the unclaimed cards: a meeple takes its claim out of the row."""
        self.players = [Player() for _ in range(rules.players)]
        self.rounds_done = self.turns = 0
        self.cut_short = False
        self.on_offer = None
        """The card that the seat is to give a row at the set-up, or to cash or keep."""
        self._script = self._game()
        self.seat, self.moves = next(self._script)

    @property
    def over(self):
        return not self.moves

    def play(self, move):
        assert move in self.moves
        self.seat, self.moves = self._script.send(move)

    def points(self, seat):
        """By source, if the game ended now."""
        player = self.players[seat]
        kinds = tuple(sorted(card.colour for card in player.chest if not card.wild))
        wilds = player.chest.count(WILD_BUILDING)
        points = player.points.copy()
        points["buildings"] = chest_score(kinds, wilds, self.rules.building_points)
        points["seat_bonus"] = dict(enumerate(self.rules.seat_bonus)).get(seat, 0)
        return points

    def standings(self):
        return [self.points(seat).total() for seat in range(len(self.players))]

    def winners(self):
        ranks = list(zip(self.standings(), (len(p.chest) for p in self.players), strict=True))
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def _game(self):
        starter = 0
        for _ in range(self.rules.opening_cards):
            card = self.on_offer = self.deck.pop(0)
            row = card.colour
            if card.wild:
                _, row = yield starter, {("open", row) for row in COLOURS}
            self.rows[row].append(Laid(card, off_colour=False))
        for _ in range(self.rules.rounds):
            starter = yield from self._round(starter)
            self.rounds_done += 1
        yield None, set()

    def _round(self, starter):
        rules, before = self.rules, self.standings()
        for player in self.players * rules.hand_size:
            player.hand.append(self.deck.pop(0))
        for player in self.players:
            player.cards_played, player.claim = 0, None
        order = [(starter + step) % rules.players for step in range(rules.players)]
        for seat in order * (rules.hand_size + 1):
            if (yield from self._turn(seat)) == "claim":
                last_claimer = seat
            self.turns += 1
        for seat in order:
            yield from self._score_claim(seat)
        self._tidy_rows()
        self._tally_round(starter, before)
        if rules.next_starter == "left_of_last_claimer":
            return (last_claimer + 1) % rules.players
        return last_claimer

    def _turn(self, seat):
        player = self.players[seat]
        face_down = player.cards_played < self.rules.face_down_cards
        moves = {("claim", row) for row in self._rows_to_claim(player)}
        for card in player.hand:
            rows = COLOURS if face_down or card.wild else [card.colour]
            moves |= {("play", card, row) for row in rows}
        move = yield seat, moves
        match move:
            case "play", card, row:
                player.hand.remove(card)
                player.cards_played += 1
                self.rows[row].append(Laid(card, not card.wild and card.colour != row, face_down))
            case "claim", row:
                player.claim, self.rows[row] = self.rows[row], []
                player.cards_before_claim = player.cards_played
        return move[0]

    def _rows_to_claim(self, player):
        if player.claim is not None:
            return []
        with_cards = [row for row in COLOURS if self.rows[row]]
        stuck = not player.hand and not with_cards
        return COLOURS if self.rules.empty_claims or stuck else with_cards

    def _score_claim(self, seat):
        player, rules = self.players[seat], self.rules
        points, kept = player.points, []
        player.tally["empty_claims"] += not player.claim
        player.tally["off_colour_cards"] += sum(laid.off_colour for laid in player.claim)
        for laid in player.claim:
            if laid.card == JOKER:
                points["jokers"] += rules.joker_points
            elif laid.off_colour and laid.card.kind == "person":
                points["cashed"] += rules.off_colour_points
            elif not laid.off_colour:
                kept.append(laid.card)
        for laid in player.claim:
            if laid.off_colour and laid.card.kind != "person":
                self.on_offer = laid.card
                (choice,) = yield seat, {("cash",), ("keep",)}
                player.tally["off_colour_choices"] += 1
                player.tally["off_colour_cashed"] += choice == "cash"
                if choice == "cash":
                    points["cashed"] += rules.off_colour_points
                else:
                    kept.append(laid.card)

        points["persons"] += persons_score([card for card in kept if card.kind == "person"])
        player.chest += [card for card in kept if card.kind == "building"]
        grown = [card.colour for card in kept if card.kind == "animal" and not card.wild]
        player.herds.update(grown)

        player.waiting_wild_animals += kept.count(WILD_ANIMAL)
        if not player.herds:
            points["animals"] += rules.lone_wild_animal_points * kept.count(WILD_ANIMAL)
        while player.herds and player.waiting_wild_animals:
            _, herd = yield seat, {("herd", kind) for kind in player.herds}
            player.waiting_wild_animals -= 1
            player.herds[herd] += 1
            grown.append(herd)
        for herd in set(grown):
            points["animals"] += look_up(rules.animal_points, player.herds[herd])

    def _tidy_rows(self):
        for laid in [laid for row in COLOURS for laid in self.rows[row]]:
            laid.face_down = False
            if self.rules.leftover_off_colour == "plain":
                laid.off_colour = False
        if self.rules.leftover_off_colour == "move":
            strays = [laid.card for row in COLOURS for laid in self.rows[row] if laid.off_colour]
            for row in COLOURS:
                self.rows[row] = [laid for laid in self.rows[row] if not laid.off_colour]
                self.rows[row] += [Laid(card, False) for card in strays if card.colour == row]

    def _tally_round(self, starter, before):
        gains = [now - then for now, then in zip(self.standings(), before, strict=True)]
        for player, gain in zip(self.players, gains, strict=True):
            timing = min(player.cards_before_claim, 6)
            player.tally["claims", timing] += 1
            player.tally["claim_points", timing] += gain
        for rival in set(range(len(gains))) - {starter}:
            self.players[starter].tally["starter_lead"] += gains[starter] - gains[rival]
            self.players[starter].tally["starter_rivals"] += 1


def greedy_worth(row):
    persons, worth = [], 0
    for laid in row:
        if laid.face_down:
            worth += 5
        elif laid.off_colour or laid.card == JOKER:
            worth += 10
        elif laid.card.kind == "person":
            persons.append(laid.card)
        else:
            worth += 5
    return worth + persons_score(persons)


def greedy_moves(referee):
    """The moves among which the `greedy` baseline chooses uniformly."""
    player, moves = referee.players[referee.seat], referee.moves
    if ("cash",) in moves:
        return {("cash",)}
    if herds := {move: player.herds[move[1]] for move in moves if move[0] == "herd"}:
        return {move for move in herds if herds[move] == max(herds.values())}
    worths = {move: greedy_worth(referee.rows[move[1]]) for move in moves if move[0] == "claim"}
    if worths and (max(worths.values()) >= 30 or not player.hand):
        return {move for move in worths if worths[move] == max(worths.values())}
    return moves - set(worths)
