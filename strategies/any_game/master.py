"""The learned player that ships with a built-in game."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.strategies.catalogue import master_file

from ._learned_play import PlayerFile, effort, learned_move, memory, parameters


@cache
def _read(path: Path) -> Attachment:
    return Attachment(path.read_bytes(), f"{path.parent.name}'s master")


@dataclass(frozen=True)
class _Shipped(PlayerFile):
    def default_text(self) -> str:
        return "the game's own"

    def usual(self, game: Game, values: Mapping[str, Any]) -> Attachment | None:
        path = master_file(game)
        return _read(path) if path else None


PARAMS = parameters(_Shipped(None, help="The trained player, as a file."))


@strategy(params=PARAMS, memory=memory, effort=effort, version=2)
def master(view: View) -> int:
    """The strongest player: a network that taught itself the default rules, for each player count.

    It hears what `expert` would do, and has learned when to do something else.
    """
    return learned_move(view)
