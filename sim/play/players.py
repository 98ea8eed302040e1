"""Seats strategies: compiles each one's entry point and gives it memory of its own.

The loop knows a strategy only as a `PLAYER` record of addresses. So any mix of strategies can
share a table, and editing one recompiles only that one.
"""

import ctypes
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.diagnosis import explained, refuse_unseeded_chance
from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.pointers import (
    address_of,
    array_at,
    as_move,
    call_python,
    copy_bytes,
)
from meeplesim._src.sim.define import protocol
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.chance import STREAM
from meeplesim._src.sim.parts.moves import NO_MOVE, View
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import Layout, Record, allocate, bytes_of, copy_into, record

PLAYER = record(
    **dict.fromkeys(("entry", "kit", "fresh_kit", "kit_size", "has_memory"), np.int64), rng=STREAM
)
"""The addresses of a strategy's code, of its own memory (`kit`), and of that memory as it is before
a game; the memory's size; whether the strategy keeps anything in it; and its random stream."""
PLAIN_ADVICE = "; --plain runs it uncompiled"


@dataclass(frozen=True)
class Assistant(Option):
    """A parameter that names another strategy; by default, the game's own default.

    Compiled code sees a `PLAYER` for each seat, to use with `reset` and `ask`.
    """

    def accepts(self) -> str:
        return "a strategy; put one with parameters in [brackets]"

    def default_text(self) -> str:
        return self.default or "the game's default strategy"

    def usual(self, game: Game, values: Mapping[str, Any]) -> str:
        """Its default, given the strategy's other parameters."""
        return self.default or game.default_strategy

    def _converted(self, value: Any) -> Any:
        if not isinstance(value, Entrant):
            raise ValueError
        return value

    def may_default_to(self, value: Any) -> bool:
        """It names a strategy, which is looked up when a game is known."""
        return True

    def fields(self, name: str) -> dict[str, Any]:
        return {name: (PLAYER, MOST_SEATS)}

    def pack(self, into: Record, name: str, value: Any) -> None:
        """`Player` fills the field in, since it must keep the assistants alive."""


def reset(player: Record, key: int) -> None:
    """Make the player forget its last game, and start its random stream from `key`."""
    copy_bytes(player.kit, player.fresh_kit, player.kit_size)
    player.rng.position = key


ask = protocol.ask


def _enter(
    table: Record, me: Record, rules: Record, legal: Record, rng: Record, kit: Record
) -> int:
    return protocol.choose(View(table, me, rules, kit.params, kit.memory, rng, legal))


def _enter_read_only(
    table: Record, me: Record, rules: Record, legal: Record, rng: Record, kit: Record
) -> int:
    # For a user's strategy that is proved to write to neither the table nor its private record.
    copy_into(kit.legal.words, legal.words)
    view = View(table, me, kit.rules, kit.params, kit.memory, rng, kit.legal)
    return as_move(protocol.choose(view))


def _copy_view(table: Record, me: Record, legal: Record, kit: Record) -> None:
    # Any other user's strategy gets copies, so that nothing it writes can reach the game.
    copy_into(kit.table, table)
    copy_into(kit.me, me)
    copy_into(kit.legal.words, legal.words)


def _enter_on_copies(
    table: Record, me: Record, rules: Record, legal: Record, rng: Record, kit: Record
) -> int:
    _copy_view(table, me, legal, kit)
    view = View(kit.table, kit.me, kit.rules, kit.params, kit.memory, rng, kit.legal)
    return as_move(protocol.choose(view))


def _enter_python(
    table: Record, me: Record, rules: Record, legal: Record, rng: Record, kit: Record
) -> int:
    _copy_view(table, me, legal, kit)
    kit.rng.position = rng.position
    move = call_python(kit.callback)
    rng.position = kit.rng.position
    return move


def _kit_layout(game: Game, entrant: Entrant) -> Layout:
    """All the memory that a strategy has to itself."""
    strategy = entrant.strategy
    state = game.state_layout
    memory = strategy.memory(game) if callable(strategy.memory) else strategy.memory
    fields = {"params": entrant.params_layout(), "memory": memory}
    if entrant.plain or not strategy.built_in:
        seen = {"table": state["table"], "me": game.private, "rules": game.rules_layout}
        fields = seen | {"legal": game.legal_layout} | fields
    if entrant.plain:
        fields |= {"rng": STREAM, "callback": np.dtype(np.int64)}
    return record(**fields)


def direct_ask(game: Game, entrant: Entrant) -> Callable[..., int]:
    """Make an `ask` that calls this one built-in strategy directly, so that it can be inlined."""
    layout = _kit_layout(game, entrant)
    choose = entrant.strategy.choose

    def ask(player: Record, table: Record, me: Record, rules: Record, legal: Record) -> int:
        kit = array_at(player.kit, 1, layout)[0]
        return choose(View(table, me, rules, kit.params, kit.memory, player.rng, legal))

    return ask


def compile_entrant(game: Game, entrant: Entrant) -> MachineCode:
    strategy = entrant.strategy
    layouts = (game.state_layout["table"], game.private, game.rules_layout, game.legal_layout)
    examples = tuple(map(allocate, (*layouts, STREAM, _kit_layout(game, entrant))))
    bindings = {**game.bindings, "choose": strategy.choose}
    is_function = strategy.name.startswith("function ")  # a rule, which is seated like a strategy
    subject = strategy.name if is_function else f"strategy {strategy.name}"
    if not strategy.built_in:
        refuse_unseeded_chance(strategy.choose, {}, subject)
    checked = not (strategy.built_in and game.built_in)
    title = f"{strategy.name} for {game.name}"

    def entered_by(entry: Callable[..., int]) -> MachineCode:
        with explained(entry, bindings, subject, PLAIN_ADVICE):
            return compiled(entry, examples, bindings, checked=checked, title=title)

    if entrant.plain or strategy.built_in:
        return entered_by(_enter_python if entrant.plain else _enter)
    code = entered_by(_enter_read_only)
    table_is_safe, me_is_safe, *_ = code.only_reads
    return code if table_is_safe and me_is_safe else entered_by(_enter_on_copies)


def _whole_number(answer: Any) -> int:
    if isinstance(answer, bool) or not isinstance(answer, int | np.integer):
        raise TypeError(f"a strategy must return a move, which is a whole number, not {answer!r}")
    return int(answer)


class Player:
    """One entrant in one seat of one worker. It owns the memory that `record` points to."""

    def __init__(
        self, rules: Rules, entrant: Entrant, code: Callable[[Entrant], MachineCode] | None = None
    ) -> None:
        """`code` looks an entrant's machine code up; by default it is compiled or loaded."""
        code = code or (lambda each: compile_entrant(rules.game, each))
        self.entrant = entrant
        self._error: BaseException | None = None
        layout = _kit_layout(rules.game, entrant)
        self.kit = allocate(layout)
        self._fresh_kit = allocate(layout)
        fresh = self._fresh_kit
        if "rules" in fresh.dtype.fields:
            fresh["rules"] = rules.packed()
        if entrant.plain:
            self._callback = ctypes.CFUNCTYPE(ctypes.c_int64)(self._choose_in_python)
            fresh["callback"] = ctypes.cast(self._callback, ctypes.c_void_p).value
        seats = range(entrant.seats_of_assistants(rules))
        self.assistants_by_name = {
            name: [Player(rules, assistant, code) for _ in seats]
            for name, assistant in entrant.assistants.items()
        }
        self.assistants = [each for group in self.assistants_by_name.values() for each in group]
        records = {
            name: [each.record for each in group] for name, group in self.assistants_by_name.items()
        }
        self._attached = entrant.fill_params(fresh["params"], rules, records)
        bytes_of(self.kit)[:] = bytes_of(fresh)
        self.record: Record = allocate(PLAYER)
        self.record["entry"] = code(entrant).address
        self.record["kit"] = address_of(self.kit)
        self.record["fresh_kit"] = address_of(fresh)
        self.record["kit_size"] = layout.itemsize
        self.record["has_memory"] = layout["memory"] != record()

    def _answer(self, choose: Callable[[View], int], rng: Record) -> int:
        kit = plain(self.kit)
        view = View(kit.table, kit.me, kit.rules, kit.params, kit.memory, rng, kit.legal)
        move = _whole_number(choose(view))
        return move if abs(move) < 2**63 else NO_MOVE

    def _choose_in_python(self) -> int:
        try:
            return self._answer(self.entrant.strategy.choose, plain(self.kit).rng)
        # ctypes would swallow it. An illegal move stops the loop, and then it is raised again.
        except BaseException as error:
            self._error = error
            return NO_MOVE

    def choose_on_copies(self, choose: Callable[[View], int], *records: Record) -> int:
        """As `_enter_on_copies`, for a caller that is plain Python itself."""
        table, me, _, legal, rng = records
        _copy_view(table, me, legal, plain(self.kit))
        return self._answer(choose, rng)

    def after_games(self) -> None:
        """Give any warnings about the games that it has played."""
        for owner in (*self._attached, *self.assistants):
            if hasattr(owner, "after_games"):
                owner.after_games()

    def raise_any_error(self) -> None:
        """Raise what the strategy, or an assistant, last raised as plain Python."""
        error = self._error
        self._error = None
        if error is not None:
            raise error
        for assistant in self.assistants:
            assistant.raise_any_error()
