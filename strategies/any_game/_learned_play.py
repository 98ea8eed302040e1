"""What `learned` and `master` share: their parameters, and how they choose."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.compiler.pointers import call_compiled
from meeplesim._src.sim.define.attachments import Attached, Attachment, read_attachment
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Number, Option
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.learn.first_layer import observation_layout, observe
from meeplesim._src.sim.learn.model import Network, accumulator_for
from meeplesim._src.sim.learn.network import NETWORK, needs_teacher
from meeplesim._src.sim.learn.player_file import read_player
from meeplesim._src.sim.parts.chance import next_key
from meeplesim._src.sim.parts.moves import View, is_legal
from meeplesim._src.sim.parts.records import Layout, Record, record
from meeplesim._src.sim.play.players import Assistant, ask, reset

_OWN_EFFORT = 5
_TEMPERATURE = Number(0, 0, 10, help="")


@lru_cache(16)
def _network(file: Attachment, game: Game, players: int) -> Network:
    """One for all seats and threads, so that its weights stay in the processor's cache."""
    player = read_player(file, game)
    return Network(player.models[player.nearest_count(players)][0], game, players)


@dataclass(frozen=True)
class PlayerFile(Attached):
    def accepts(self) -> str:
        return "the path of a file that `train` saved"

    def default_text(self) -> str:
        return "none"

    def fields(self, name: str) -> dict[str, Any]:
        return {name: NETWORK}

    def validated(self, name: str, value: Any) -> Attachment:
        if isinstance(value, Attachment):
            return value
        if not isinstance(value, str | os.PathLike):
            raise InputError(f"{name} must be {self.accepts()}, not {value!r}")
        return read_attachment(value)

    def attach(self, into: Record, name: str, value: Attachment | None, rules: Rules) -> object:
        if value is None:
            raise InputError("learned needs the file that `train` saved: -s learned:file=NAME.npz")
        network = _network(value, rules.game, rules.players)
        into[name] = network.record
        return network

    def unsuited_to(self, value: Attachment, rules: Rules) -> list[str]:
        return read_player(value, rules.game).unsuited_to(rules)


@dataclass(frozen=True)
class _Teacher(Assistant):
    def default_text(self) -> str:
        return "the one that it was trained with"

    def usual(self, game: Game, values: Mapping[str, Any]) -> str:
        """Without a teacher, any strategy will do, as it is never asked."""
        return (values["file"] and read_player(values["file"], game).teacher) or "random"


@dataclass(frozen=True)
class _Noise(Option):
    """A temperature. None leaves it to the player, and compiled code sees that as -1."""

    def accepts(self) -> str:
        return _TEMPERATURE.accepts()

    def default_text(self) -> str:
        return "the player's own"

    def may_default_to(self, value: Any) -> bool:
        return value is None

    def validated(self, name: str, value: Any) -> Any:
        return _TEMPERATURE.validated(name, value)

    def fields(self, name: str) -> dict[str, Any]:
        return _TEMPERATURE.fields(name)

    def pack(self, into: Record, name: str, value: Any) -> None:
        into[name] = -1 if value is None else value


def parameters(file: PlayerFile) -> dict[str, Option]:
    return {
        "file": file,
        "teacher": _Teacher(None, help="The strategy whose move it is told before it chooses."),
        "noise": _Noise(
            None, help="At 0 it always makes its best move; at 1 it varies them as in training."
        ),
    }


def memory(game: Game) -> Layout:
    observation = observation_layout(game.state_layout)
    return record(observation=observation, accumulator=accumulator_for(game), has_moved=bool)


def effort(params: Mapping[str, Any]) -> float:
    teacher = params["teacher"]
    return _OWN_EFFORT + float(teacher.strategy.effort(teacher.values) if teacher else 1)


def learned_move(view: View) -> int:
    network = view.params.file
    observation = view.memory.observation
    observe(observation, view.table, view.me)
    teacher = view.params.teacher[view.table.seat]
    if network.teacher_bonus > 0 and needs_teacher(network, teacher, view.legal):
        if not view.memory.has_moved:
            reset(teacher, next_key(view.rng))
            view.memory.has_moved = True
        hint = ask(teacher, view.table, view.me, view.rules, view.legal)
        if is_legal(view, hint):
            observation.hint = hint
    noise = network.noise if view.params.noise < 0 else view.params.noise
    arguments = (network, observation, view.memory.accumulator, view.legal, view.rng, noise)
    return call_compiled(network.choose, arguments)
