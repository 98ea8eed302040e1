"""One game, stepped from Python on the same compiled rules that the loop uses."""

from bdb import BdbQuit
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.compiler.diagnosis import users_lines
from meeplesim._src.sim.define import protocol
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.bits import members
from meeplesim._src.sim.parts.moves import allowed
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import (
    Array,
    Layout,
    Record,
    allocate,
    bytes_of,
    copy_into,
    record,
)
from meeplesim._src.sim.play import steps
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.compiling import compile_for_game
from meeplesim._src.sim.play.failures import (
    FailedGame,
    error_with_line,
    rules_error,
    strategy_error,
)
from meeplesim._src.sim.play.interpreter import Interpreter
from meeplesim._src.sim.play.loop import NO_SUCH_SEAT
from meeplesim._src.sim.play.players import PLAYER, Player, ask, reset

_BEGIN, _FIND_MOVES, _APPLY, _STANDING, _WINNERS, _IMAGINE, _RESET, _ASK = range(8)


def _bench_layout(game: Game) -> Layout:
    return record(
        state=game.state_layout,
        imagined=game.state_layout,
        rules=game.rules_layout,
        legal=game.legal_layout,
        players=(PLAYER, max(game.players)),
    )


def _step(bench: Record, action: int, first: int, second: int) -> int:
    """Take one step. A single entry point for all steps compiles faster than one for each."""
    state = bench.state
    rules = bench.rules
    if action == _BEGIN:
        steps.begin(state, rules, first, second)
    elif action == _FIND_MOVES:
        steps.find_legal_moves(state, rules, bench.legal)
    elif action == _APPLY:
        protocol.apply(state, rules, first)
    elif action == _STANDING:
        return protocol.standing(state, rules, first)
    elif action == _WINNERS:
        return steps.winners(state, rules)
    elif action == _IMAGINE:
        steps.imagine(bench.imagined, state.table, state.private[first], rules, first, second)
    elif action == _RESET:
        reset(bench.players[first], second)
    elif action == _ASK:
        return ask(bench.players[first], state.table, state.private[first], rules, bench.legal)
    return 0


def _memories(player: Player, seated: Record) -> list[Array]:
    """The bytes that a player and its assistants keep from one decision to the next."""
    params = player.kit["params"]
    memories = [bytes_of(player.kit["memory"]), bytes_of(seated["rng"])]
    for name, assistants in player.assistants_by_name.items():
        if name in params.dtype.names:  # otherwise it is a rule, which remembers nothing
            places = np.asarray(params[name]).reshape(-1)
            for assistant, place in zip(assistants, places, strict=False):
                memories += _memories(assistant, place)
    return memories


def _stepper(game: Game) -> Callable[..., int]:
    examples = (allocate(_bench_layout(game)), 0, 0, 0)
    title = f"{game.name} move by move"
    return compile_for_game(_step, examples, game, title, always_checked=True).call


class Match:
    """A game in progress. Seats and deals are numbered from 0. Every index is checked.

    `state`, `table` and `packed_rules` are live: writing to them sets a position up by hand.
    With an `interpreter`, or under plain rules, it runs as plain Python.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int = 0,
        deal: int = 0,
        replicate: int = 0,
        interpreter: Interpreter | None = None,
    ) -> None:
        self._link(rules, interpreter)
        self._lay_out(rules)
        self.restart(seed, deal, replicate)

    def _link(self, rules: Rules, interpreter: Interpreter | None = None) -> None:
        if interpreter is None and rules.plain:
            interpreter = Interpreter(rules)
        self._interpreter = interpreter
        self._call = interpreter.function(_step) if interpreter else _stepper(rules.game)

    def _lay_out(self, rules: Rules) -> None:
        self.rules = rules
        self.game = rules.game
        self._bench = allocate(_bench_layout(rules.game))
        self._bench["rules"] = rules.packed()
        self._memory = bytes_of(self._bench)
        self.state = plain(self._bench["state"])
        self.table = self.state.table
        self.packed_rules = plain(self._bench["rules"])
        self.players: dict[int, Player] = {}
        self._origin = (0, 0, 0)

    def __getstate__(self) -> dict[str, Any]:
        """Save the players' memories but not their addresses, which mean nothing in a copy."""
        seated = self._bench["players"]
        return {
            "rules": self.rules,
            "when": (self._origin, self.moves_made),
            "records": {part: bytes_of(self._bench[part]).copy() for part in ("state", "rules")},
            "entrants": {seat: player.entrant for seat, player in self.players.items()},
            "memories": {
                seat: _memories(each, seated[seat]) for seat, each in self.players.items()
            },
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._link(saved["rules"])
        self._restore(saved)

    def _restore(self, saved: dict[str, Any]) -> None:
        self._lay_out(saved["rules"])
        self._origin, self.moves_made = saved["when"]
        self.seat_players(saved["entrants"])
        for part, contents in saved["records"].items():
            bytes_of(self._bench[part])[:] = contents
        for seat, memories in saved["memories"].items():
            blank = _memories(self.players[seat], self._bench["players"][seat])
            for target, contents in zip(blank, memories, strict=True):
                target[:] = contents

    def __deepcopy__(self, memo: object = None) -> "Match":
        """Make an independent game in the same position, whose strategies play on the same way."""
        twin = Match.__new__(Match)
        twin._interpreter = self._interpreter
        twin._call = self._call
        if self._interpreter:  # A shared one would keep every copy's players alive.
            twin._link(self.rules)
        twin._restore(self.__getstate__())
        return twin

    copy = __copy__ = __deepcopy__

    @classmethod
    def of(cls, batch: Batch, game_number: int) -> "Match":
        """The start of a batch's game, by its number in the rows, with the strategies seated."""
        deal, replicate = divmod(game_number - 1, batch.games_per_deal)
        match = cls(batch.rules, batch.seed, deal, replicate)
        seating = batch.seating(deal, replicate)
        match.seat_players({seat: batch.entrants[index] for seat, index in enumerate(seating)})
        return match

    def _do(self, action: int, first: int = 0, second: int = 0) -> int:
        player = self.players[first] if action == _ASK else None
        changing = [self._memory, bytes_of(player.kit)] if player else [self._memory]
        before = [part.copy() for part in changing]
        try:
            answer = self._call(self._bench, action, first, second)
            if player:
                player.raise_any_error()
        except BdbQuit:
            raise KeyboardInterrupt from None
        except Exception as error:
            raised = error
            if not users_lines(error) and not self._is_built_in:
                for part, contents in zip(changing, before, strict=True):
                    part[:] = contents
                raised = self._raised_in_python(action, first, second) or error
            if player:
                raise raised from None
            raise rules_error(self._failed_game(), raised) from raised
        return answer

    @property
    def uses_python(self) -> bool:
        players = self.players.values()
        return bool(self._interpreter) or any(each.entrant.uses_python for each in players)

    @property
    def _is_built_in(self) -> bool:
        entrants = [player.entrant for player in self.players.values()]
        return self.game.built_in and all(each.as_plain_python() == each for each in entrants)

    def _raised_in_python(self, *step: int) -> Exception | None:
        """Repeat a failed step as plain Python, because compiled code keeps no traceback."""
        interpreter = Interpreter(self.rules, everything=True)
        for player in self.players.values():
            interpreter.adopt(player)
        take_step = partial(interpreter.function(_step), self._bench, *step)
        return error_with_line(take_step, self.rules, self.state)

    def restart(self, seed: int, deal: int = 0, replicate: int = 0) -> None:
        """Begin another game, with the same rules and players."""
        self._origin = (seed, deal, replicate)
        self.moves_made = 0
        self._do(_BEGIN, seed, deal)
        for seat in self.players:
            self._do(_RESET, seat, steps.player_key(*self._origin, seat))

    def seat_players(self, entrants: Mapping[int, Entrant]) -> None:
        for seat, entrant in entrants.items():
            seated = self._interpreter.player if self._interpreter else partial(Player, self.rules)
            self.players[seat] = seated(entrant)
            self._bench["players"][seat] = self.players[seat].record
            self._do(_RESET, seat, steps.player_key(*self._origin, seat))

    @property
    def over(self) -> bool:
        return bool(self.table.over)

    @property
    def seat(self) -> int:
        """The seat to move."""
        return int(self.table.seat)

    def _legal(self) -> Record:
        if self.over:
            self._bench["legal"]["words"] = 0
        elif not 0 <= self.seat < self.rules.players:
            raise rules_error(self._failed_game(), NO_SUCH_SEAT)
        else:
            self._do(_FIND_MOVES)
        return plain(self._bench["legal"])

    def legal_moves(self) -> list[int]:
        self._legal()
        # From Python, this is quicker than `list_allowed`, which loops over the bits.
        bits = np.unpackbits(bytes_of(self._bench["legal"]["words"]), bitorder="little")
        return np.flatnonzero(bits).tolist()

    def ask(self) -> int:
        """The move that the strategy in the seat to move wants to make."""
        self._legal()
        return self._do(_ASK, self.seat)

    def choose(self) -> int:
        """As `ask`, but an exception or an illegal move is explained in a `GameError`."""
        legal = self._legal()
        try:
            move = self._do(_ASK, self.seat)
        except Exception as error:
            raise strategy_error(self._failed_game(), error) from error
        if not allowed(legal, move):
            raise strategy_error(self._failed_game(), move)
        return move

    def overwritten_by_asking(self) -> list[str]:
        """Name the parts of its view that the strategy to move writes to. Its memory is kept."""
        player = self.players[self.seat]
        record = self._bench["players"][self.seat]
        kit = player.kit
        stream = record["rng"]["position"]
        remembered = bytes_of(kit).copy()
        table, me = self.view(self.seat)
        self._legal()
        parts = {"table": table, "me": me, "rules": self._bench["rules"]}
        parts["legal"] = self._bench["legal"]["words"]
        if "table" in kit.dtype.fields:  # users' code can write only to these copies
            copies = {name: kit[name] for name in parts} | {"legal": kit["legal"]["words"]}
            for name, copy in copies.items():
                bytes_of(copy)[:] = bytes_of(parts[name])
            parts = copies
        if not player.entrant.assistants:  # whose random streams lie among the parameters
            parts["params"] = kit["params"]
        before = {name: bytes_of(part).tobytes() for name, part in parts.items()}
        self.choose()
        written = [name for name, part in parts.items() if bytes_of(part).tobytes() != before[name]]
        bytes_of(kit)[:] = remembered
        record["rng"]["position"] = stream
        return written

    def _failed_game(self) -> FailedGame:
        seated = [self.players.get(seat) for seat in range(self.rules.players)]
        labels = [player.entrant.label if player else "you" for player in seated]
        legal = plain(self._bench["legal"])
        return FailedGame(self.rules, labels, self.state, legal, *self._origin, self.moves_made)

    def apply(self, move: int) -> None:
        if not allowed(self._legal(), int(move)):
            raise InputError(f"move {move} is not legal here")
        self._do(_APPLY, int(move))
        self.moves_made += 1

    def standings(self) -> list[int]:
        return [self._do(_STANDING, seat) for seat in range(self.rules.players)]

    def winners(self) -> list[int]:
        return list(members(self._do(_WINNERS)))

    def win_share(self, seat: int) -> float:
        """The seat's share of the win: 1/k if its side is one of k winners, and otherwise 0."""
        winners = self.winners()
        return (seat in winners) / max(sum(side[0] in winners for side in self.rules.sides), 1)

    def roles(self) -> list[str]:
        """Each seat's role, or an empty list in a game without roles."""
        names = dict(enumerate(self.game.role_names))
        return [names.get(self.table.role[s], "") for s in range(self.rules.players) if names]

    def points(self, seat: int) -> dict[str, int]:
        """The seat's points so far, by source."""
        return dict(zip(self.game.sources, self.state.points[seat]._raw.tolist(), strict=False))

    def view_bytes(self, seat: int) -> bytes:
        """All that the seat can see."""
        state = self._bench["state"]
        return b"".join(
            np.asarray(part).tobytes() for part in (state["table"], state["private"][seat])
        )

    def memory_bytes(self) -> bytes:
        """The whole state, and the rules."""
        return b"".join(bytes_of(self._bench[part]).tobytes() for part in ("state", "rules"))

    def snapshot(self) -> Record:
        """A copy of the state, which later moves leave alone."""
        # By bytes, since numpy's own copy leaves the padding between fields undefined.
        return plain(bytes_of(self._bench["state"]).copy().view(self.game.state_layout)[0])

    def set_state(self, snapshot: Record) -> None:
        copy_into(self.state, snapshot)

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Take back the moves made inside. The strategies' memories stay as they are."""
        state = self.snapshot()
        moves_made = self.moves_made
        try:
            yield
        finally:
            self.set_state(state)
            self.moves_made = moves_made

    def view(self, seat: int) -> tuple[np.void, np.void]:
        """The table and the seat's private record, as live numpy records."""
        return self._bench["state"]["table"], self._bench["state"]["private"][seat]

    def resample(self, seat: int, key: int) -> None:
        """Replace all that the seat cannot see with a guess that fits what it can."""
        self._do(_IMAGINE, seat, key)
        state = self._bench["state"]
        imagined = self._bench["imagined"]
        imagined["points"] = state["points"]
        imagined["tally"] = state["tally"]
        bytes_of(state)[:] = bytes_of(imagined)
