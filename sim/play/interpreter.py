"""Plays a game as plain Python: the same loop and steps, on the same memory, with no compiling."""

import ctypes
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler import pointers
from meeplesim._src.sim.compiler.diagnosis import refuse_unseeded_chance
from meeplesim._src.sim.compiler.uncompiled import Replacements, uncompiled
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import Array, Record, bytes_of, field_names
from meeplesim._src.sim.play.players import Player, compile_entrant

_NO_CODE: Any = SimpleNamespace(address=0)


def _as_numbers(counters: Record) -> Array:
    numbers = bytes_of(counters).view(np.int32)
    return plain(numbers if field_names(counters._raw.dtype) else numbers[:0])


def _needs_no_code(entrant: Entrant) -> bool:
    """Whether it runs as plain Python. Only the simplest built-in strategies do, for speed."""
    if entrant.assistants:
        return False
    return not entrant.strategy.params if entrant.strategy.built_in else entrant.plain


class Interpreter:
    """Stands in for the compiler and for machine code, for one set of rules.

    With `everything`, it also runs users' compiled strategies as plain Python, and those that
    imagine games. That is for finding the line at which one step failed.
    """

    def __init__(
        self, rules: Rules, replacements: Replacements | None = None, *, everything: bool = False
    ) -> None:
        self._rules = rules
        self._everything = everything
        self._replacements: Replacements = {
            pointers.call_compiled: self._ask,
            pointers.copy_bytes: ctypes.memmove,
            pointers.as_numbers: _as_numbers,
            **(replacements or {}),
        }
        self._choosers: dict[int, Callable[..., int]] = {}

    def function(
        self, function: Callable[..., int], replacements: Replacements | None = None
    ) -> Callable[..., int]:
        """The function as plain Python, taking the same arguments as its machine code."""
        game = self._rules.game
        refuse_unseeded_chance(function, game.bindings, f"game {game.name}")
        twin = uncompiled(function, game.bindings, {**self._replacements, **(replacements or {})})
        return lambda *arguments: twin(*map(plain, arguments))

    def player(self, entrant: Entrant) -> Player:
        """Make a player that this interpreter's functions can call."""
        if not _needs_no_code(entrant):
            return self.adopt(Player(self._rules, entrant))
        refuse_unseeded_chance(entrant.strategy.choose, {}, f"strategy {entrant.strategy.name}")
        return self.adopt(Player(self._rules, entrant, lambda _: _NO_CODE))

    def adopt(self, player: Player) -> Player:
        """Register a player and its assistants under the addresses of their memories."""
        self._choosers[int(player.record["kit"])] = self._chooser(player)
        for assistant in player.assistants if self._everything else ():
            self.adopt(assistant)
        return player

    def _chooser(self, player: Player) -> Callable[..., int]:
        entrant = player.entrant
        game = self._rules.game
        choose = entrant.strategy.choose
        is_users = not entrant.strategy.built_in
        if not (_needs_no_code(entrant) or (self._everything and (is_users or entrant.assistants))):
            call = compile_entrant(game, entrant).call

            def call_machine_code(*records: Record) -> int:
                move = call(*(each._raw for each in records), player.kit)
                player.raise_any_error()
                return move

            return call_machine_code
        if not entrant.plain:
            choose = uncompiled(choose, game.bindings, self._replacements)
        if is_users:
            return lambda *records: player.choose_on_copies(choose, *records)
        kit = plain(player.kit)
        return lambda table, me, rules, legal, rng: choose(
            View(table, me, rules, kit.params, kit.memory, rng, legal)
        )

    def _ask(self, address: int, arguments: tuple[Any, ...]) -> int:
        *records, kit = arguments
        return self._choosers[kit](*records)
