"""Compiles code for one game, while a second process compiles the built-in strategies."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from meeplesim._src.sim.compiler.cache import cache_folder
from meeplesim._src.sim.compiler.diagnosis import explained, refuse_unseeded_chance
from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.reach import Bindings
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.shipping import by_name
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.play.players import PLAIN_ADVICE, compile_entrant


def _import_paths(entrants: Sequence[Entrant]) -> Iterator[str]:
    """Yield `module:name` for each built-in strategy among the entrants and their assistants."""
    for entrant in entrants:
        if entrant.strategy.built_in and (found := by_name(entrant.strategy)):
            yield ":".join(found[1])
        yield from _import_paths(list(entrant.assistants.values()))


@contextmanager
def _compiling_in_background(game: Game, entrants: Sequence[Entrant]) -> Iterator[None]:
    """The second process only fills the cache, so nothing is lost if it fails."""
    paths = list(dict.fromkeys(_import_paths(entrants)))
    if not (paths and by_name(game) and sys.executable) or (os.cpu_count() or 1) < 2:
        yield
        return
    command = [sys.executable, "-m", __name__, game.name, *paths]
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


def compile_for_game(
    function: Callable[..., int],
    examples: tuple[Any, ...],
    game: Game,
    title: str,
    *,
    always_checked: bool = False,
    bindings: Bindings | None = None,
    entrants: Sequence[Entrant] = (),
) -> MachineCode:
    """Compile a function that calls `protocol`, with the game's own functions in its place.

    `bindings` replace those of the game. The `entrants` are compiled meanwhile.
    """
    subject = f"game {game.name}"
    if not game.built_in:
        refuse_unseeded_chance(function, game.bindings, subject)
    with explained(function, game.bindings, subject, PLAIN_ADVICE):
        return compiled(
            function,
            examples,
            bindings or game.bindings,
            checked=always_checked or not game.built_in,
            title=title,
            meanwhile=partial(_compiling_in_background, game, entrants),
        )


if __name__ == "__main__":
    for path in sys.argv[2:]:
        module, name = path.split(":")
        compile_entrant(find_game(sys.argv[1]), Entrant(getattr(import_module(module), name)))
