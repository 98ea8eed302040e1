"""Lost Cities as the rules page tells it, sharing no code with the engine."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

WAGER = 0


class Card(NamedTuple):
    colour: int
    value: int


def full_deck(rules):
    values = [WAGER] * rules.wagers + list(range(2, 11))
    return [Card(colour, value) for colour in range(rules.colours) for value in values]


def may_follow(values, value):
    numbers = [each for each in values if each != WAGER]
    return not numbers or value > numbers[-1]


def expedition_by_source(values, rules):
    if not values:
        return Counter()
    score = (sum(values) - rules.expedition_cost) * (1 + values.count(WAGER))
    return Counter(
        numbers=sum(values),
        costs=-rules.expedition_cost,
        wagers=score - (sum(values) - rules.expedition_cost),
        bonuses=rules.bonus_points if len(values) >= rules.bonus_cards else 0,
    )


@dataclass
class Player:
    hand: list = field(default_factory=list)
    expeditions: dict = field(default_factory=dict)
    """The values played, by colour."""
    turns: int = 0
    points: Counter = field(default_factory=Counter)
    tally: Counter = field(default_factory=Counter)


class Referee:
    """The game is one script, which yields the legal moves and is sent the one that was made."""

    def __init__(self, rules, shuffle):
        """`shuffle()` gives a round's cards: one hand, the other hand, the deck from the top."""
        self.rules, self._shuffle = rules, shuffle
        self.players = [Player(), Player()]
        self.rounds_done = self.turns = self.seat = 0
        self.over = self.cut_short = False
        self._script = self._game()
        self.moves = next(self._script)

    def play(self, move):
        assert move in self.moves
        self.moves = self._script.send(move)

    def points(self, seat):
        return {**self.players[seat].points, "seat_bonus": self._bonus(seat)}

    def _bonus(self, seat):
        return [*self.rules.seat_bonus, 0, 0][seat]

    def standings(self):
        return [
            player.points.total()
            + self._bonus(seat)
            + sum(expedition_by_source(e, self.rules).total() for e in player.expeditions.values())
            for seat, player in enumerate(self.players)
        ]

    def winners(self):
        return [seat for seat, s in enumerate(self.standings()) if s == max(self.standings())]

    def _game(self):
        starter = 0
        for _ in range(self.rules.rounds):
            yield from self._round(starter)
            first, second = (player.points.total() for player in self.players)
            if first != second:
                starter = 0 if first > second else 1
            elif self.rules.starter_on_tie == "other":
                starter = 1 - starter
        self.over = True
        yield set()

    def _round(self, starter):
        self.deck, size = self._shuffle(), self.rules.hand_size
        assert Counter(self.deck) == Counter(full_deck(self.rules))
        self.piles = [[] for _ in range(self.rules.colours)]
        for player in self.players:
            player.hand, self.deck = self.deck[:size], self.deck[size:]
        for turn in range(self.rules.turn_limit):
            self.seat = (starter + turn) % 2
            yield from self._turn(self.players[self.seat])
            if not self.deck:
                break
        else:
            self.cut_short = True
        for player in self.players:
            self._score(player)
        self.rounds_done += 1

    def playable(self, player):
        return [c for c in player.hand if may_follow(player.expeditions.get(c.colour, []), c.value)]

    def _turn(self, player):
        plays = {("play", card) for card in self.playable(player)}
        use, card = yield plays | {("discard", card) for card in player.hand}
        self.turns += 1
        player.turns += 1
        player.hand.remove(card)
        sources = {colour for colour, pile in enumerate(self.piles) if pile}
        if use == "play":
            player.expeditions.setdefault(card.colour, []).append(card.value)
        else:
            self.piles[card.colour].append(card)
            sources.discard(card.colour)
        _, source = yield {("draw", each) for each in (*sources, "deck")}
        player.hand.append(self.deck.pop(0) if source == "deck" else self.piles[source].pop())
        player.tally["pile_draws"] += source != "deck"

    def _score(self, player):
        opened, tally = list(player.expeditions.values()), player.tally
        for values in opened:
            points = expedition_by_source(values, self.rules)
            player.points.update(points)
            tally["expedition_points", len(opened)] += points.total()
            tally["expeditions"] += 1
            tally["cards_played"] += len(values)
            tally["wagered_expeditions"] += WAGER in values
            tally["long_expeditions"] += len(values) >= self.rules.bonus_cards
            tally["losing_expeditions"] += points.total() < 0
        tally["expeditions_opened", len(opened)] += 1
        tally["turns_taken"] += player.turns
        player.expeditions, player.turns = {}, 0


def greedy_moves(referee):
    """The moves among which `greedy` chooses."""
    if ("draw", "deck") in referee.moves:
        return {("draw", "deck")}
    return {move for move in referee.moves if move[0] == "play"} or referee.moves
