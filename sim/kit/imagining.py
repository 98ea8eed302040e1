"""Builds a game's `sample`, which invents what one seat cannot see."""

from collections.abc import Callable
from typing import Any

from meeplesim._src.sim.kit import sampling, secrets
from meeplesim._src.sim.kit.flow import forget_steps
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.joining import blank_like, join
from meeplesim._src.sim.kit.numbering import Numbering
from meeplesim._src.sim.parts.bits import WORD_BITS, only
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.moves import count_allowed, random_allowed
from meeplesim._src.sim.parts.records import Record, clear, copy_into

Function = Callable[..., Any]
_CHOICES, _REHEARSAL = 1 << 40, 1 << 41
"""Labels for streams of chance."""


def _guessing_choices(legal_moves: Function, first_together: int) -> Function:
    def guess_choices(state: Record, rules: Record, seat: int) -> None:
        """Give each other seat that has chosen in secret one of its legal moves."""
        table = state.table
        legal = state.hidden.kit.legal_now
        rng = state.hidden.kit.own_rng
        to_move = table.seat
        for other in range(rules.players):
            if other != seat and table.kit.has_chosen[other]:
                table.seat = other
                rng.position = derive(state.key, _CHOICES | other)
                legal_moves(table, state.private[other], rules, legal)
                for move in range(first_together):  # those that are made alone
                    legal.words[move // WORD_BITS] &= ~only(move % WORD_BITS)
                if count_allowed(legal):
                    # It is stored as 1 + the move, so that 0 means none.
                    state.private[other].kit.own_choice = random_allowed(legal, rng) + 1
                clear(legal.words)
        table.seat = to_move
        rng.position = 0  # as it is in a real game

    return guess_choices


def _guessing_secrets(functions: dict[str, Function], schema: str, has_roles: bool) -> Function:
    start = functions["start"]
    legal_moves = functions["legal_moves"]
    apply = functions["apply"]

    def guess_secrets(state: Record, rules: Record, seat: int) -> None:
        """Take the rivals' secret numbers from a random game with as many decisions as this one."""
        rehearsal = blank_like(state)
        table = rehearsal.table
        legal = rehearsal.hidden.kit.legal_now
        rehearsal.key = derive(state.key, _REHEARSAL)
        rehearsal.hidden.kit.own_rng.position = derive(rehearsal.key, _REHEARSAL)
        if has_roles:
            copy_into(table.role, state.table.role)
        start(rehearsal, rules)
        while table.kit._decisions < state.table.kit._decisions and not table.over:
            clear(legal.words)
            legal_moves(table, rehearsal.private[table.seat], rules, legal)
            if not count_allowed(legal):
                break
            apply(rehearsal, rules, random_allowed(legal, rehearsal.hidden.kit.own_rng))
        guessed = join(table, rehearsal, rules, schema)._secrets
        secrets.copy_rivals(guessed, join(state.table, state, rules, schema)._secrets, seat)
        state.hidden.kit._is_imagined = True

    return guess_secrets


def sample_of(
    inventory: Inventory,
    numbering: Numbering,
    schema: str,
    functions: dict[str, Function],
    *,
    has_roles: bool,
) -> Function:
    """Return `sample`. It deals the unseen cards, and guesses secret numbers and sealed choices."""
    has_points = bool(inventory.points)
    has_secrets = inventory.has_secrets
    has_steps = bool(numbering.steps)
    has_together = numbering.has_together
    guess_choices = _guessing_choices(functions["legal_moves"], numbering.first_together)
    guess_secrets = _guessing_secrets(functions, schema, has_roles)

    def sample(state: Record, rules: Record, seat: int) -> None:
        kit = join(state.table, state, rules, schema)
        for index in range(kit._stocks.count):
            sampling.imagine(kit._stocks.each[index], seat)
        if has_steps:  # a rival who is half-way through a move begins it again
            for other in range(rules.players):
                if other != seat:
                    forget_steps(state.private[other])
        if has_secrets:
            guess_secrets(state, rules, seat)
        if has_together:
            guess_choices(state, rules, seat)
        if has_points:
            kit._scores.publish()

    return sample
