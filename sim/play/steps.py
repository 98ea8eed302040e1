"""The steps of any game, written once on the protocol, for the loop and for search."""

from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.parts.bits import contains, lowest, members, size_of
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Record, clear, copy_into

_SHUFFLES, _PLAYERS = range(2)
_ROLES = 1


def begin(state: Record, rules: Record, seed: int, deal: int) -> None:
    clear(state)
    state.key = derive(derive(derive(seed, 0), deal), _SHUFFLES)
    game.cast_roles(state, rules, derive(seed, _ROLES), deal)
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
    """The bit set of the seats that have won, which may be none, once the game is over."""
    return game.winners(state, rules)


def win_share(rules: Record, won: int, seat: int) -> float:
    """1/k for each seat of k winning sides. `won` is the bit set of the winners."""
    sides = 0
    for each in members(won):
        sides += lowest(game.allies(rules, each)) == each
    return contains(won, seat) / max(sides, 1)


def lead_of(state: Record, rules: Record, seat: int) -> float:
    """The mean standing of the seat's side, less that of the other seats, if there are any."""
    side, lead = game.allies(rules, seat), 0.0
    for each in range(rules.players):
        seats = size_of(side) if contains(side, each) else size_of(side) - rules.players
        lead += 1.0 / seats * game.standing(state, rules, each)
    return lead
