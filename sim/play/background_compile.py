"""Compiles built-in strategies in a second process, while the first compiles the game's loop."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from meeplesim._src.sim.compiler.cache import cache_folder
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.shipping import by_name
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.play.players import compile_entrant


def _homes(entrants: Sequence[Entrant]) -> Iterator[str]:
    for entrant in entrants:
        if entrant.strategy.built_in and (found := by_name(entrant.strategy)):
            yield ":".join(found[1])
        yield from _homes(list(entrant.assistants.values()))


@contextmanager
def compiling_ahead(game: Game, entrants: Sequence[Entrant]) -> Iterator[None]:
    """It only fills the cache, so nothing is lost if it fails."""
    homes = list(dict.fromkeys(_homes(entrants)))
    if not (homes and by_name(game) and sys.executable) or (os.cpu_count() or 1) < 2:
        yield
        return
    command = [sys.executable, "-m", __name__, game.name, *homes]
    settings = os.environ | {"MEEPLESIM_CACHE": str(cache_folder().absolute())}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        cwd=Path(sys.modules["meeplesim"].__path__[0]).parent,  # so it imports this installation
        env=settings,
    )
    try:
        yield
        process.wait()
    finally:
        process.kill()
        process.wait()


if __name__ == "__main__":
    for home in sys.argv[2:]:
        module, name = home.split(":")
        compile_entrant(find_game(sys.argv[1]), Entrant(getattr(import_module(module), name)))
