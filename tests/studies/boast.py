"""A game small enough to solve by counting, in which a harmful move is offered only to leaders.

Each seat starts with a public head start and one secret card, and makes one move. Only the gem
scores. Seat 1 starts a point ahead, and is also dealt the worthless badge most often.
"""

from itertools import product

import numpy as np

import meeplesim as ms

CARD = ms.Axis("card", ("gem", "badge", "=pebble"))
GEM, BADGE, PEBBLE = range(3)
FIRST_DECK, OTHER_DECK = (GEM, BADGE, BADGE, BADGE), (GEM, PEBBLE, PEBBLE, BADGE)
NAMES = ("work", "boast", "nap", "rest", "fly")
WORK, BOAST, NAP, REST, FLY = range(5)
GAINS = (2, 0, -3, 0, 0)
HEAD_STARTS, STRIDE, GEM_POINTS = 3, 3, 2


class Table(ms.Table):
    score = ms.Count().per(ms.SEAT)


class Private:
    hand = ms.Count().per(CARD)


class Points:
    all = ms.Count()


def start(state, rules):
    for seat in range(rules.players):
        luck, place = ms.derive(state.key, seat) % HEAD_STARTS, ms.derive(state.key, -1 - seat) % 4
        state.table.score[seat] = STRIDE * luck + (seat == 0)
        state.private[seat].hand[FIRST_DECK[place] if seat == 0 else OTHER_DECK[place]] = 1


def leads(score, seat, players):
    rivals_ahead = 0
    for other in range(players):
        rivals_ahead += other != seat and score[other] >= score[seat]
    return rivals_ahead == 0


def legal_moves(table, me, rules, legal):
    for move in (WORK, NAP, REST):
        ms.allow(legal, move)
    if leads(table.score, table.seat, rules.players):
        ms.allow(legal, BOAST)


def apply(state, rules, move):
    table, seat = state.table, state.table.seat
    table.score[seat] += GAINS[move] + GEM_POINTS * state.private[seat].hand[GEM]
    state.points[seat].all = table.score[seat]
    table.seat, table.over = (seat + 1) % rules.players, seat + 1 == rules.players


GAME = ms.Game(
    name="boast",
    title="Boast",
    players=(2, 3),
    kinds=[ms.MoveKind(name, move) for move, name in enumerate(NAMES)],
    state=ms.State[Table, Private, None, Points],
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=lambda state, rules, seat: state.table.score[seat],
    default_strategy="proud",
    ladder=("random", "proud"),
)


@ms.strategy(GAME, params={"stubborn": ms.Integer(0, 0, 1, help="It ignores what is legal.")})
def proud(view):
    if view.params.stubborn:
        return BOAST if leads(view.table.score, view.table.seat, view.rules.players) else WORK
    for move in (BOAST, WORK, REST):
        if ms.is_legal(view, move):
            return move
    return NAP


def gem_holder_works(view, move):
    return move == WORK and view.me.hand[GEM] > 0


def every_game(players, seat=None, instead=None):
    """Each deal's cards, wins and leads under `proud`. `instead` maps one seat's moves."""
    decks = [FIRST_DECK, *[OTHER_DECK] * (players - 1)]
    cards, wins, ahead = [], [], []
    for lucks, dealt in product(product(range(HEAD_STARTS), repeat=players), product(*decks)):
        score = [STRIDE * luck + (mover == 0) for mover, luck in enumerate(lucks)]
        for mover in range(players):
            move = BOAST if leads(score, mover, players) else WORK
            move = instead.get(move, move) if mover == seat else move
            score[mover] += GAINS[move] + GEM_POINTS * (dealt[mover] == GEM)
        won = np.equal(score, max(score))
        cards.append(dealt)
        wins.append(won / won.sum())
        ahead.append((np.array(score) * players - sum(score)) / (players - 1))
    return np.array(cards), np.array(wins), np.array(ahead)


def true_gain(players, instead, of=1):
    """What a seat gains by those replacements, in wins (`of` = 1) or in its lead (2)."""
    free = every_game(players)[of]
    changed = [every_game(players, seat, instead)[of][:, seat] for seat in range(players)]
    return np.mean(changed) - free.mean()
