"""Plays the chunks of one batch on the compiled loop."""

from bdb import BdbQuit
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.compiler.machine_code import MachineCode
from meeplesim._src.sim.compiler.reach import codes
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant, Strategy
from meeplesim._src.sim.parts.records import Array, Record, allocate
from meeplesim._src.sim.play import loop
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.compiling import compile_for_game
from meeplesim._src.sim.play.failures import GameError, game_error
from meeplesim._src.sim.play.interpreter import Interpreter
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.play.players import PLAYER, Player, compile_entrant, direct_ask
from meeplesim._src.sim.results.rows import Rows, column_names

_RESULTS_IN_A_CACHE_LINE = 16


class StoppedError(Exception):
    """The chunk was abandoned, because the run was told to stop."""


@dataclass
class Control:
    """Lets another thread watch the chunks being played, and stop them."""

    stopped: bool = False
    benches: dict[int, Record] = field(default_factory=dict)
    games_finished: list[int] = field(default_factory=list)

    def stop(self) -> None:
        self.stopped = True
        for bench in list(self.benches.values()):
            bench["stop"] = 1

    def games_played(self) -> int:
        playing = sum(int(bench["games_done"]) for bench in list(self.benches.values()))
        return sum(self.games_finished) + playing


def _as_constants(rules: Rules) -> Callable[[Record], Record]:
    """Make a `rules_in_force` whose options the compiler knows."""
    constants = np.array([rules.packed()])

    def rules_in_force(rules: Record) -> Record:
        return constants[0]

    return rules_in_force


def _can_inline(batch: Batch) -> bool:
    """Whether the game is built in, and one built-in strategy without assistants has every seat."""
    entrant, *others = batch.entrants
    is_built_in = batch.rules.game.built_in and entrant.strategy.built_in
    return is_built_in and not (others or entrant.assistants or entrant.plain)


def _compile_round(batch: Batch, inline: bool) -> MachineCode:
    """With `inline`, the strategy is compiled into the round, if it can be."""
    game = batch.rules.game
    examples = (allocate(loop.bench_layout(game)), 0)
    if not (inline and _can_inline(batch)):
        return compile_for_game(loop.play_round, examples, game, game.name, entrants=batch.entrants)
    (entrant,) = batch.entrants
    bindings = {**game.bindings, "ask": direct_ask(game, entrant)}
    # Variants share one loop, or a sweep would compile for each of its values.
    if not batch.rules.given:
        bindings["rules_in_force"] = _as_constants(batch.rules)
    title = f"{game.name} for long runs of {entrant.strategy.name}"
    return compile_for_game(
        loop.play_trusted_round, examples, game, title, bindings=bindings, entrants=batch.entrants
    )


def _compile_chunk(game: Game) -> MachineCode:
    examples = (
        allocate(loop.bench_layout(game)),
        np.zeros((1, 1), PLAYER),
        np.zeros((1, 1, 1), np.int32),
        np.zeros((1, 1, 1, 1), np.int32),
    )
    return compile_for_game(loop.play_chunk, examples, game, f"the set-up of {game.name}")


def _may_read_knowledge(batch: Batch) -> bool:
    """Whether anything can read what a seat knows of concealed cards. If in doubt, it can."""
    game = batch.rules.game
    if batch.rules.plain or not game.knowledge_names:
        return True
    # Of the game's functions, only the designer's own count, since the kit's keep the knowledge.
    functions = [own for each in game.functions.values() for own in identify(each, {}).users]
    for entrant in batch.entrants:
        strategy = entrant.strategy
        # Search, learned players and `like` read the view by offsets, and all have parameters.
        if entrant.plain or entrant.assistants or (strategy.built_in and strategy.params):
            return True
        functions += identify(strategy.choose, {}).functions
    names = {name for each in functions for code in codes(each.__code__) for name in code.co_names}
    return not names.isdisjoint(game.knowledge_names)


def _padded(deals: int) -> int:
    """The room for a column of results, which is an odd number of cache lines.

    Each game writes to every column. With other lengths those writes may compete for a few sets of
    the processor's cache.
    """
    lines = -(-deals // _RESULTS_IN_A_CACHE_LINE)
    return (lines | 1) * _RESULTS_IN_A_CACHE_LINE


class Engine:
    """A batch with its machine code. Several threads may call `play` at once."""

    def __init__(self, batch: Batch, inline: bool = False) -> None:
        self.batch = batch
        self.setup = batch.setup
        self.seatings = np.array(batch.seatings, np.int32)
        # A subclass puts probes at the table, which may read anything.
        self.is_knowledge_unread = type(self) is Engine and not _may_read_knowledge(batch)
        self._code: dict[tuple[Strategy, bool], MachineCode] = {}
        if not batch.rules.plain:
            for entrant in batch.entrants:  # users' first, so that their mistakes show at once
                if not entrant.strategy.built_in:
                    self.code(entrant)
            self.play_round = _compile_round(batch, inline)
            self.play_chunk = _compile_chunk(batch.rules.game)
            for entrant in batch.entrants:
                self.code(entrant)

    def code(self, entrant: Entrant) -> MachineCode:
        """The entrant's machine code. The first call compiles it and its assistants."""
        key = (entrant.strategy, entrant.plain)
        if key not in self._code:
            self._code[key] = compile_entrant(self.batch.rules.game, entrant)
        for assistant in entrant.assistants.values():
            self.code(assistant)
        return self._code[key]

    def play(self, first_deal: int, deals: int, control: Control | None = None) -> Rows:
        """Play deals, numbered from 0. Their rows depend on nothing but the batch."""
        try:
            return self._play(first_deal, deals, control or Control())
        except GameError as error:
            found = self._with_users_line(error) if error.lacks_line else error
            raise found from found.__cause__

    def _with_users_line(self, error: GameError) -> GameError:
        """Replay a failed game in a `Match`, to find the line that compiled code cannot name."""
        deal, replicate, moves_made = error.moment
        try:
            match = Match.of(self.batch, deal * self.batch.games_per_deal + replicate + 1)
            while not match.over and match.moves_made <= moves_made:
                finished = match.table.round
                match.apply(match.choose())
                if match.table.round > finished:
                    match.standings()
            match.winners()
        except GameError as again:
            return again
        return error

    def _play(self, first_deal: int, deals: int, control: Control) -> Rows:
        worker = Worker(self, first_deal, deals)
        if self.is_knowledge_unread:
            worker.bench["rules"]["_is_knowledge_unread"] = True
        roster = np.array([worker.seats(entrant) for entrant in self.batch.entrants])
        return Rows(self.setup, first_deal, worker.play(roster, self.seatings, control))


class Worker:
    """The players and the memory with which one thread plays some deals."""

    def __init__(self, engine: Engine, first_deal: int, deals: int) -> None:
        self.batch = engine.batch
        self._code = engine.code
        rules = engine.batch.rules
        self.players: list[Player] = []
        bench = self.bench = allocate(loop.bench_layout(rules.game))
        self._interpreter = Interpreter(rules) if rules.plain else None
        if self._interpreter:
            direct = {loop.call_play_round: self._interpreter.function(loop.play_round)}
            self._play_chunk = self._interpreter.function(loop.play_chunk, direct)
        else:
            bench["play_round"] = engine.play_round.address
            self._play_chunk = engine.play_chunk.call
        bench["rules"] = rules.packed()
        bench["most_rounds"] = rules.rounds
        bench["seed"] = self.batch.seed
        bench["first_deal"] = first_deal
        bench["deals"] = deals
        bench["roles"] = len(engine.setup.roles)
        bench["checkpoints"]["stages"] = engine.setup.stages
        columns = len(column_names(self.batch.setup))
        self._shape = (columns, rules.players, self.batch.games_per_deal, deals)

    def compiled_player(self, entrant: Entrant) -> Player:
        """Make a player that compiled code can call, even if the game is plain Python."""
        self.players.append(Player(self.batch.rules, entrant, self._code))
        return self.players[-1]

    def player(self, entrant: Entrant) -> Player:
        """Make a player that the loop can call."""
        if self._interpreter is None:
            return self.compiled_player(entrant)
        self.players.append(self._interpreter.player(entrant))
        return self.players[-1]

    def seats(self, entrant: Entrant) -> Array:
        """A row of the roster: the entrant in each seat."""
        seats = range(self.batch.rules.players)
        return np.array([self.player(entrant).record for _ in seats], PLAYER)

    def play(self, roster: Array, seatings: Array, control: Control) -> Array:
        """Play the deals and return their rows' values. `loop.play_chunk` explains the arrays."""
        bench = self.bench
        *shape, deals = self._shape
        out = np.empty((*shape, _padded(deals)), np.int32)
        bench["games_done"] = 0
        control.benches[id(bench)] = bench
        bench["stop"] = control.stopped
        try:
            status = self._play_chunk(bench, roster, seatings, out)
            if status == loop.ILLEGAL_MOVE:
                move = bench["move"]
                bench["move"] = loop.ASKING
                for player in self.players:
                    player.raise_any_error()
                bench["move"] = move
        except BdbQuit:
            raise KeyboardInterrupt from None
        except Exception as error:
            raise game_error(self.batch, bench, error) from error
        finally:
            del control.benches[id(bench)]
            control.games_finished.append(int(bench["games_done"]))
        if status == loop.STOPPED:
            raise StoppedError
        if status != loop.FINISHED:
            raise game_error(self.batch, bench, status)
        for player in self.players:
            player.after_games()
        return out[..., :deals]
