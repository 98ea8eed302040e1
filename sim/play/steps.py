"""The steps of any game, written once on the protocol, for the loop and for search."""

from sim.define import protocol as game
from sim.parts.bits import only
from sim.parts.chance import derive
from sim.parts.records import Record, clear, copy_into

_SHUFFLES, _PLAYERS = range(2)


def begin(state: Record, rules: Record, seed: int, deal: int) -> None:
    clear(state)
    state.key = derive(derive(derive(seed, 0), deal), _SHUFFLES)
    game.start(state, rules)


def player_key(seed: int, deal: int, replicate: int, seat: int) -> int:
    """The start of a strategy's random stream. No shuffle depends on it."""
    return derive(derive(derive(derive(derive(seed, 0), deal), _PLAYERS), replicate), seat)


def find_legal_moves(state: Record, rules: Record, legal: Record) -> None:
    clear(legal.words)
    game.legal_moves(state.table, state.private[state.table.seat], rules, legal)


def imagine(state: Record, table: Record, me: Record, rules: Record, seat: int, key: int) -> None:
    """Make `state` a whole game that looks to the seat just as `table` and `me` do."""
    clear(state)
    copy_into(state.table, table)
    copy_into(state.private[seat], me)
    state.key = key
    game.sample(state, rules, seat)


def winners(state: Record, rules: Record) -> int:
    """The bit set of the seats that share the win, if the game ended now."""
    seats, best_score, best_tie_break = 0, 0, 0
    for seat in range(rules.players):
        score, tie_break = game.standing(state, rules, seat), game.tie_break(state, rules, seat)
        if seat == 0 or score > best_score or (score == best_score and tie_break > best_tie_break):
            seats, best_score, best_tie_break = only(seat), score, tie_break
        elif score == best_score and tie_break == best_tie_break:
            seats |= only(seat)
    return seats
