"""Lost Cities: The Board Game as the rules page tells it, sharing no code with the engine.

The game is one script. Wherever a player has a choice, it yields the seat and the legal moves,
and is sent the move that was made.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

COLOURS = range(5)
LAST_STEP = 9
ENDINGS = ("bridge", "deck", "turn limit")
ARTIFACT, ARROW = "artifact", "arrow"
"""Any other tile is its number of points."""


class Card(NamedTuple):
    colour: int
    value: int


FULL_DECK = [Card(colour, value) for colour in COLOURS for value in range(11)] * 2


class Shuffle(NamedTuple):
    """What chance decides for one round."""

    cards: list
    """In order: those dealt round the table, the deck from the top, the removed cards."""
    tiles: dict
    """By (colour, step)."""


@dataclass
class Figure:
    researcher: bool
    values: list
    """The cards played on its path."""
    step: int = 0


@dataclass
class Player:
    hand: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    """Cards in hand that everyone saw it take from a pile, and has not seen played since."""
    figures: dict = field(default_factory=dict)
    """By colour."""
    artifacts: int = 0
    points: Counter = field(default_factory=Counter)
    """The running total, by source."""
    before_round: Counter = field(default_factory=Counter)
    tally: Counter = field(default_factory=Counter)


def all_tiles(rules):
    return [ARTIFACT] * rules.artifact_tiles + [ARROW] * rules.arrow_tiles + [*rules.point_tiles]


def may_follow(values, value, direction):
    """Whether a card may be played after these on a path."""
    run = [*values, value]
    return run == sorted(run) or (direction == "either" and run == sorted(run, reverse=True))


class Referee:
    def __init__(self, rules, shuffle):
        """`shuffle()` is called as each round begins."""
        self.rules, self._shuffle = rules, shuffle
        self.players = [Player() for _ in range(rules.players)]
        self.rounds_done = self.turns = 0
        self.cut_short = False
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
        player, table = self.players[seat], self.rules.artifact_points
        points = player.points.copy()
        self._score_figures(player.figures, points)
        points["artifacts"] += table[min(player.artifacts, len(table) - 1)]
        self._raise_to_zero(points)
        points["seat_bonus"] = dict(enumerate(self.rules.seat_bonus)).get(seat, 0)
        return points

    def standings(self):
        return [self.points(seat).total() for seat in range(len(self.players))]

    def winners(self):
        ranks = list(zip(self.standings(), (p.artifacts for p in self.players), strict=True))
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def _score_figures(self, figures, points):
        for figure in figures.values():
            worth = self.rules.step_points[figure.step - 1]
            if figure.researcher:
                points["researcher"] += worth * self.rules.researcher_multiplier
            else:
                points["adventurers"] += worth
        self._raise_to_zero(points)

    def _raise_to_zero(self, points):
        if self.rules.score_floor and points.total() < 0:
            points["floor"] -= points.total()

    def _game(self):
        seat = 0
        for _ in range(self.rules.rounds):
            self._set_up()
            ending = "turn limit"
            for _ in range(self.rules.turn_limit):
                yield from self._turn(seat)
                seat = (seat + 1) % self.rules.players
                if self._enough_crossed() or not self.deck:
                    ending = "bridge" if self._enough_crossed() else "deck"
                    break
            self.cut_short |= ending == "turn limit"
            for player in self.players:
                self._score_figures(player.figures, player.points)
                self._tally_round(player, ending)
                player.figures = {}
            self.rounds_done += 1
        for seat, player in enumerate(self.players):
            player.tally["artifacts"] = player.artifacts
            player.tally["final_floors"] = self.points(seat)["floor"] > player.points["floor"]
        yield None, set()

    def _tally_round(self, player, ending):
        tally, paths = player.tally, len(player.figures)
        raised = player.points["floor"] - player.before_round["floor"]
        tally["round_endings", ENDINGS.index(ending)] += 1
        tally["paths_opened", paths] += 1
        tally["path_points", paths] += player.points.total() - player.before_round.total() - raised
        tally["round_floors"] += raised > 0
        for figure in player.figures.values():
            if figure.researcher:
                tally["researcher_rounds"] += 1
                tally["researcher_steps"] += figure.step
                tally["researcher_crossings"] += figure.step > self.rules.bridge_after

    def _set_up(self):
        cards, self.tiles = self._shuffle()
        assert sorted(cards) == sorted(FULL_DECK)
        assert Counter(self.tiles.values()) == Counter(all_tiles(self.rules))
        assert all(step in self.rules.tile_steps[colour] for colour, step in self.tiles)
        self.deck = cards[: len(cards) - self.rules.removed_cards]
        self.piles = [[] for _ in COLOURS]
        for player in self.players:
            player.hand, player.shown, player.before_round = [], [], player.points.copy()
        for player in self.players * self.rules.hand_size:
            player.hand.append(self.deck.pop(0))

    def _enough_crossed(self):
        steps = [figure.step for player in self.players for figure in player.figures.values()]
        return sum(step > self.rules.bridge_after for step in steps) >= self.rules.crossings_to_end

    def _turn(self, seat):
        player = self.players[seat]
        action, card = yield seat, set(self._card_moves(player))
        self.turns += 1
        player.hand.remove(card)
        if card in player.shown:
            player.shown.remove(card)
        piles = set(COLOURS)
        if action == "discard":
            self.piles[card.colour].append(card)
            if not self.rules.redraw_discard:
                piles.remove(card.colour)
        else:
            if action != "advance":
                player.figures[card.colour] = Figure(action == "researcher", [])
            figure = player.figures[card.colour]
            figure.values.append(card.value)
            if figure.step == LAST_STEP:
                yield from self._bonus_step(seat)
            else:
                yield from self._step(seat, card.colour)
            if self._enough_crossed():
                return
        sources = ["deck", *(colour for colour in piles if self.piles[colour])]
        _, source = yield seat, {("draw", source) for source in sources}
        player.hand.append(self.deck.pop(0) if source == "deck" else self.piles[source].pop())
        if source != "deck":
            player.shown.append(player.hand[-1])

    def _card_moves(self, player):
        researchers = sum(figure.researcher for figure in player.figures.values())
        adventurers = len(player.figures) - researchers
        for card in player.hand:
            yield "discard", card
            lowest = min(other for other in player.hand if other.colour == card.colour)
            if figure := player.figures.get(card.colour):
                if may_follow(figure.values, card.value, self.rules.direction):
                    yield "advance", card
            elif card == lowest or not self.rules.start_with_lowest:
                if adventurers < 4:
                    yield "adventurer", card
                if researchers < 1:
                    yield "researcher", card

    def _step(self, seat, colour):
        player = self.players[seat]
        player.figures[colour].step += 1
        if self._enough_crossed():
            return
        space = colour, player.figures[colour].step
        tile = self.tiles.get(space)
        if tile == ARTIFACT:
            player.artifacts += 1
            del self.tiles[space]
        elif tile == ARROW:
            yield from self._bonus_step(seat)
        elif tile is not None:
            player.points["point_tiles"] += tile

    def _bonus_step(self, seat):
        figures = self.players[seat].figures
        if movable := [colour for colour in figures if figures[colour].step < LAST_STEP]:
            _, colour = yield seat, {("bonus", colour) for colour in [*movable, None]}
            if colour is not None:
                yield from self._step(seat, colour)


def greedy_moves(referee):
    """The moves among which the `greedy` baseline chooses uniformly."""
    figures, moves = referee.players[referee.seat].figures, referee.moves
    if ("draw", "deck") in moves:
        return {("draw", "deck")}
    if ("bonus", None) in moves:
        steps = {move: figures[move[1]].step for move in moves - {("bonus", None)}}
        return {move for move in steps if steps[move] == max(steps.values())}

    def gap(card):
        if card.colour in figures:
            return abs(card.value - figures[card.colour].values[-1])
        either = referee.rules.direction == "either"
        return min(card.value, 10 - card.value) if either else card.value

    opener = "adventurer" if any(each.researcher for each in figures.values()) else "researcher"
    gaps = {(action, card): gap(card) for action, card in moves if action in ("advance", opener)}
    hand = referee.players[referee.seat].hand
    dead = {card for card in hand if card.colour in figures and ("advance", card) not in moves}
    if dead and (not gaps or min(gaps.values()) > 2):
        return {("discard", card) for card in dead}
    return {move for move in gaps if gaps[move] == min(gaps.values())}
