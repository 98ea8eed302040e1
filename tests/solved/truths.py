"""Solves each game in this folder from a second, plain description of its rules.

Turns are solved by backward induction, and simultaneous choices by linear programming.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations, product

import numpy as np
from scipy.optimize import linprog

TINY = 1e-7


@dataclass
class Over:
    shares: tuple


@dataclass
class Turn:
    """`options` gives each move its outcomes, as pairs of a probability and a position."""

    seat: int
    options: dict


@dataclass
class Together:
    """`options` has a key for each pair of moves."""

    options: dict


def highest_wins(scores):
    best = [score == max(scores) for score in scores]
    return Over(tuple(each / sum(best) for each in best))


def maximin(matrix):
    """The value of a zero-sum game to the row player, and a mix of rows that assures it."""
    rows, columns = matrix.shape
    assured = np.hstack([-matrix.T, np.ones((columns, 1))])
    bounds = [(0, 1)] * rows + [(None, None)]
    found = linprog([0] * rows + [-1], assured, np.zeros(columns), [[1] * rows + [0]], [1], bounds)
    return found.x[-1], found.x[:-1]


class Truth:
    """`values` are the seats' win rates under perfect play.

    A move is a tuple of the kinds that it belongs to. `needed` has the kinds that perfect play
    sometimes cannot do without.
    """

    def __init__(self, rules, start):
        self._rules = rules
        self._solved = cache(self._solve)
        self.values = self._solved(start)[0]
        self.needed = set()
        waiting, seen = [start], {start}
        while waiting:
            _, following, choices = self._solved(waiting.pop())
            for best, offered in choices:
                self._note(best, offered)
            waiting += following - seen
            seen |= following

    def _note(self, best, offered):
        """`best` is a list of mixes, any one of which is perfect play."""
        for kind in {kind for move in offered for kind in move}:
            is_a_choice = any(kind not in move for move in offered)
            if is_a_choice and all(any(kind in move for move in mix) for mix in best):
                self.needed.add(kind)

    def _solve(self, position):
        node = self._rules(position)
        if isinstance(node, Over):
            return np.array(node.shares), set(), []
        worths = {
            move: sum(chance * self._solved(after)[0] for chance, after in outcomes)
            for move, outcomes in node.options.items()
        }
        if isinstance(node, Turn):
            most = max(worth[node.seat] for worth in worths.values())
            played = [move for move, worth in worths.items() if worth[node.seat] > most - TINY]
            value = np.mean([worths[move] for move in played], axis=0)
            choices = [([[move] for move in played], list(worths))]
        else:
            value, played, choices = self._mixed(worths)
        following = {after for move in played for _, after in node.options[move]}
        return value, following, choices

    def _mixed(self, worths):
        rows, columns = (list(dict.fromkeys(pair[seat] for pair in worths)) for seat in (0, 1))
        matrix = np.array([[worths[row, column][0] for column in columns] for row in rows])
        value, first = maximin(matrix)
        second = maximin(1 - matrix.T)[1]
        mixes = [
            [move for move, weight in zip(moves, mix, strict=True) if weight > TINY]
            for moves, mix in ((rows, first), (columns, second))
        ]
        choices = [([mixes[0]], rows), ([mixes[1]], columns)]
        return np.array([value, 1 - value]), list(product(*mixes)), choices


def decided(chance):
    """Seat 1 wins with this probability."""
    return [(chance, ("won", 0)), (1 - chance, ("won", 1))]


def won(position):
    return highest_wins([position[1] == seat for seat in (0, 1)])


GATES = {"north": (1.0, 0.1), "east": (0.8, 0.2), "west": (0.7, 0.3)}


def siege(position):
    if position:
        return won(position)
    return Together(
        {
            ((f"go(gate={attacked})",), (f"go(gate={guarded})",)): decided(
                GATES[attacked][attacked == guarded]
            )
            for attacked, guarded in product(GATES, repeat=2)
        }
    )


def kuhn_chance(first, second):
    """Seat 1's chance of winning. A plan gives each card two probabilities.

    Seat 1's are to bet, and to call. Seat 2's are to bet after a check, and to call.
    """
    chips = 0
    for own, other in permutations(range(3), 2):
        (bets, calls), (raises, answers) = first[own], second[other]
        sign = 1 if own > other else -1
        after_bet = answers * 2 * sign + (1 - answers)
        after_check = (1 - raises) * sign + raises * (calls * 2 * sign - (1 - calls))
        chips += (bets * after_bet + (1 - bets) * after_check) / 6
    return 0.5 + chips / 4


KUHN_PLANS = list(product(product((0, 1), repeat=2), repeat=3))


def kuhn(position):
    if position:
        return won(position)

    def as_move(plan):
        kinds = {("check", "bet")[bets] for bets, _ in plan}
        return (plan, *kinds, *{("fold", "call")[calls] for _, calls in plan})

    pairs = product(KUHN_PLANS, repeat=2)
    return Together({(as_move(a), as_move(b)): decided(kuhn_chance(a, b)) for a, b in pairs})


def temple(position):
    played, built, lead = position
    if played == 20:
        return highest_wins([lead, 0])
    seat = played % 2
    sign = 1 - 2 * seat
    jobs = {"farm": (3, 4), "fish": range(1, 7), "hunt": (1, 6)}
    options = {
        (job,): [(1 / len(pay), (played + 1, built, lead + sign * each)) for each in pay]
        for job, pay in jobs.items()
    }
    if built[seat] < 6:
        more = tuple(stages + (each == seat) for each, stages in enumerate(built))
        options["build",] = [(1, (played + 1, more, lead + sign * 60 * (more[seat] == 6)))]
    return Turn(seat, options)


def nim(position):
    seat, heaps = position
    if not any(heaps):
        return highest_wins([seat == 1, seat == 0])
    options = {}
    for heap, stones in enumerate(heaps):
        for count in range(1, stones + 1):
            left = (*heaps[:heap], stones - count, *heaps[heap + 1 :])
            move = (f"take(heap={'abcd'[heap]})", f"take(count={count})")
            options[move] = [(1, (1 - seat, left))]
    return Turn(seat, options)


def ttt(board):
    rows = [board[0:3], board[3:6], board[6:9], board[0::3], board[1::3], board[2::3]]
    lines = [*rows, board[0::4], board[2:7:2]]
    if "xxx" in lines or "ooo" in lines or "." not in board:
        return highest_wins(["xxx" in lines, "ooo" in lines])
    seat = 1 - board.count(".") % 2
    return Turn(
        seat,
        {
            (f"mark(cell={'abc'[cell % 3]}{cell // 3 + 1})",): [
                (1, board[:cell] + "xo"[seat] + board[cell + 1 :])
            ]
            for cell in range(9)
            if board[cell] == "."
        },
    )


def pig(position):
    played, pot, lead = position
    if played == 6:
        return highest_wins([lead, 0])
    options = {("bank",): [(1, (played + 1, 0, lead + pot * (1 - 2 * (played % 2))))]}
    if pot < 12:
        rolls = [(played + 1, 0, lead), *((played, pot + pips, lead) for pips in (2, 3, 4))]
        options["roll",] = [(0.25, each) for each in rolls]
    return Turn(played % 2, options)


def bids(position):
    sold, first, second, lead = position
    if sold == 3:
        return highest_wins([lead, 0])
    return Together(
        {
            ((f"bid(coins={a})",), (f"bid(coins={b})",)): [
                (1, (sold + 1, first - a, second - b, lead + (sold + 1) * (1 if a >= b else -1)))
            ]
            for a, b in product(range(first + 1), range(second + 1))
        }
    )


def race(position):
    played, places = position
    if played == 12 or max(places) >= 6:
        return highest_wins(places)
    seat = played % 3

    def after(steps):
        return played + 1, (*places[:seat], places[seat] + steps, *places[seat + 1 :])

    dash = [(0.5, after(3)), (0.5, after(0))]
    return Turn(seat, {("walk",): [(1, after(1))], ("dash",): dash, ("rest",): [(1, after(0))]})


GAMES = {
    "siege": (siege, ()),
    "kuhn": (kuhn, ()),
    "temple": (temple, (0, (0, 0), 0)),
    "nim": (nim, (0, (1, 3, 5, 7))),
    "ttt": (ttt, "." * 9),
    "pig": (pig, (0, 0, 0)),
    "bids": (bids, (0, 4, 6, 0)),
    "race": (race, (0, (0, 0, 0))),
}


@cache
def truth(name):
    return Truth(*GAMES[name])


def value_when_held(name, seat, keeps):
    """A seat's value if, whenever it can, it must make a move that `keeps` accepts."""
    rules, start = GAMES[name]

    def restricted(position):
        node = rules(position)
        if isinstance(node, Over) or getattr(node, "seat", seat) != seat:
            return node
        is_turn = isinstance(node, Turn)
        kept = {key: to for key, to in node.options.items() if keeps(key if is_turn else key[seat])}
        return replace(node, options=kept or node.options)

    return Truth(restricted, start).values[seat]


@cache
def is_dominant(name, kind):
    """Over all seats, always making it costs next to nothing, and never making it costs much."""
    seats = range(len(truth(name).values))
    always = sum(value_when_held(name, seat, lambda move: kind in move) for seat in seats)
    never = sum(value_when_held(name, seat, lambda move: kind not in move) for seat in seats)
    return always > 0.96 and never < 0.8


def false_verdicts(name, review):
    """Each "dead", "dominant" or "unfair" in a review that the exact solution contradicts."""
    exact, moves = truth(name), review.moves
    false = [f"dead {k}" for k in moves[moves.verdict == "dead"].kind if k in exact.needed]
    dominant = moves[moves.verdict == "dominant"].kind
    false += [f"dominant {kind}" for kind in dominant if not is_dominant(name, kind)]
    status = review.verdicts.set_index("topic").status["seats"]
    if status == "look" and np.ptp(exact.values) < 0.01:
        false.append("unfair")
    return false


def covers_truth(name, review):
    values, seats = truth(name).values, review.seats
    return bool(
        ((seats.win_rate_low - TINY <= values) & (values <= seats.win_rate_high + TINY)).all()
    )


def siege_exploitability(mixes):
    """What a best response gains, averaged over the seats. `mixes` counts each seat's gates."""
    attack, guard = (
        {gate: n / mix.total() for gate, n in mix.items()} for mix in map(Counter, mixes)
    )
    best = max(sum(GATES[gate][gate == g] * p for g, p in guard.items()) for gate in GATES)
    worst = min(sum(GATES[a][a == gate] * p for a, p in attack.items()) for gate in GATES)
    return (best - worst) / 2


def kuhn_exploitability(first, second):
    best = max(kuhn_chance(plan, second) for plan in KUHN_PLANS)
    worst = min(kuhn_chance(first, plan) for plan in KUHN_PLANS)
    return (best - worst) / 2
