"""The steps of any game, written once on the protocol, for the loop and for search."""

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.parts.bits import contains, lowest, members, size_of
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Record, clear, copy_into, field_names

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
    # Unlike `clear`, this tells the compiler that nothing else changes.
    for word in range(len(legal.words)):
        legal.words[word] = 0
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
    """1/k if the seat's side is one of k winners, and otherwise 0. `won` is a bit set of seats."""
    sides = 0
    for each in members(won):
        sides += lowest(game.allies(rules, each)) == each
    return contains(won, seat) / max(sides, 1)


def lead_of(state: Record, rules: Record, seat: int) -> float:
    """The mean standing of the seat's side, less that of the other seats, if there are any."""
    side = game.allies(rules, seat)
    lead = 0.0
    for each in range(rules.players):
        seats = size_of(side) if contains(side, each) else size_of(side) - rules.players
        lead += 1.0 / seats * game.standing(state, rules, each)
    return lead


def missing_sampler(game: Game) -> str | None:
    """Explain why `imagine` cannot work, if the game has secrets but no function to sample them."""
    secrets = [
        f"{part}.{name}"
        for part in ("private", "hidden")
        for name in field_names(getattr(game, part))
    ]
    if not secrets or game.bindings["sample"] is not Game.sample:
        return None
    return (
        f"it has no sample function to invent what a seat cannot see ({', '.join(secrets)}), so "
        "that would all be 0 in an imagined game; give Game one, even if it has nothing to do"
    )


def refuse_unsampled(game: Game, who: str) -> None:
    if problem := missing_sampler(game):
        raise InputError(f"{who} cannot imagine {game.name}: {problem}")
