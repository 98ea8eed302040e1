"""Plays the chunks of one batch on the compiled loop."""

from bdb import BdbQuit
from dataclasses import dataclass, field

import numpy as np

from sim.compiler.diagnosis import explained, refuse_unseeded_chance
from sim.compiler.machine_code import MachineCode, compiled
from sim.define.game import Game
from sim.define.strategy import Entrant
from sim.parts.records import Record, allocate
from sim.play import loop
from sim.play.batch import Batch
from sim.play.failures import PLAIN_ADVICE, GameError, game_error
from sim.play.interpreter import Interpreter
from sim.play.match import Match
from sim.play.players import PLAYER, Player, compile_entrant
from sim.play.rows import Rows, column_names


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


def compile_loop(game: Game) -> MachineCode:
    examples = (
        allocate(loop.bench_layout(game)),
        np.zeros((1, 1), PLAYER),
        np.zeros((1, 1, 1), np.int32),
        np.zeros((1, 1, 1, 1), np.int32),
    )
    if not game.built_in:
        refuse_unseeded_chance(loop.play_chunk, game.bindings, f"game {game.name}")
    with explained(loop.play_chunk, game.bindings, f"game {game.name}", PLAIN_ADVICE):
        return compiled(
            loop.play_chunk, examples, game.bindings, checked=not game.built_in, title=game.name
        )


class Engine:
    """A batch with its machine code. Several threads may call `play` at once."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.setup = batch.setup
        self._seatings = np.array(batch.seatings, np.int32)
        self._code: dict[int, MachineCode] = {}
        if not batch.rules.plain:
            for entrant in batch.entrants:
                self._compile(entrant)
            self._loop = compile_loop(batch.rules.game)

    def _compile(self, entrant: Entrant) -> None:
        self._code[id(entrant)] = compile_entrant(self.batch.rules.game, entrant)
        for assistant in entrant.assistants.values():
            self._compile(assistant)

    def _player(self, entrant: Entrant) -> Player:
        return Player(self.batch.rules, entrant, lambda each: self._code[id(each)])

    def play(self, first_deal: int, deals: int, control: Control | None = None) -> Rows:
        """Play deals, numbered from 0. Their rows depend on nothing but the batch."""
        try:
            return self._play(first_deal, deals, control or Control())
        except GameError as error:
            found = self._with_users_line(error) if error.lacks_line else error
            raise found from found.__cause__

    def _with_users_line(self, error: GameError) -> GameError:
        """Compiled code keeps no traceback, but a `Match` finds the line of a step that fails."""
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
        batch, rules = self.batch, self.batch.rules
        if rules.plain:
            interpreter = Interpreter(rules)
            play_chunk, player = interpreter.function(loop.play_chunk), interpreter.player
        else:
            play_chunk, player = self._loop.call, self._player
        players = [[player(entrant) for _ in range(rules.players)] for entrant in batch.entrants]
        roster = np.array([[player.record for player in seats] for seats in players], PLAYER)
        bench = allocate(loop.bench_layout(rules.game))
        bench["rules"], bench["most_rounds"] = rules.packed(), rules.rounds
        bench["seed"], bench["first_deal"], bench["deals"] = batch.seed, first_deal, deals
        shape = (len(column_names(self.setup)), rules.players, batch.games_per_deal, deals)
        out = np.empty(shape, np.int32)

        control.benches[id(bench)] = bench
        bench["stop"] = control.stopped
        try:
            status = play_chunk(bench, roster, self._seatings, out)
            if status == loop.ILLEGAL_MOVE:
                move, bench["move"] = bench["move"], loop.ASKING
                for each in (each for seats in players for each in seats):
                    each.raise_any_error()
                bench["move"] = move
        except BdbQuit:
            raise KeyboardInterrupt from None
        except Exception as error:
            raise game_error(batch, bench, error) from error
        finally:
            del control.benches[id(bench)]
            control.games_finished.append(int(bench["games_done"]))
        if status == loop.STOPPED:
            raise StoppedError
        if status != loop.FINISHED:
            raise game_error(batch, bench, status)
        return Rows(self.setup, first_deal, out)
