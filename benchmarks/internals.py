"""What each use of numba's internals buys: CPU time without it, over CPU time with it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
from measuring import print_heading, print_row, ratios
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher
from speed import GAMES, users_copy_of_greedy

from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.sim.compiler import libraries, link, machine_code, pipeline
from meeplesim._src.sim.compiler.lowering import DirectLower
from meeplesim._src.sim.play.engine import Engine

Change = Callable[[], AbstractContextManager[Any]]


def numbas_typing() -> AbstractContextManager[Any]:
    return patch.object(pipeline, "_RememberingContext", lambda same: same)


@contextmanager
def numbas_lowering() -> Iterator[None]:
    """numba's own LLVM code relies on what its own typing records."""
    with numbas_typing(), patch.object(pipeline._Lowering, "lowering_class", Lower):
        yield


WITHOUT_FOR_PLAYING: dict[str, Change] = {
    "the hint against unrolling": partial(
        patch.object, DirectLower, "post_block", Lower.post_block
    ),
    "labels for alias analysis": partial(
        patch.object, DirectLower, "_label_latest", lambda *_: None
    ),
    "conditional moves": partial(
        patch.object, libraries, "_keeping_conditional_moves", nullcontext
    ),
}
WITHOUT_FOR_COMPILING: dict[str, Change] = {
    "nothing": nullcontext,
    "remembered types": numbas_typing,
    "remembered types and short LLVM code": numbas_lowering,
    "widened numbers": partial(patch.object, link, "WideningDispatcher", CPUDispatcher),
}
WITHOUT_THE_PROOF = partial(patch.object, machine_code, "_only_reads", lambda _: (False,) * 6)


def player(change: Change, game: str, strategy: str, **more: Any) -> Callable[[], float]:
    """Compiles afresh. It returns a function that plays, and says how long that took."""
    request = Request(game, strategies=strategy, seed=1, **more)
    batch = request.batch(request.rules(request.only_count()))
    link._helpers.clear()
    machine_code._loaded.clear()
    nothing_stored = patch.multiple(machine_code.disk, read=lambda _: None, write=lambda *_: True)
    with change(), nothing_stored, patch("os.cpu_count", lambda: 1):
        engine = Engine(batch, inline=True)  # as in a long run

    def seconds() -> float:
        start = time.thread_time()
        engine.play(0, GAMES[game] // 10)
        return time.thread_time() - start

    return seconds


def compiling_seconds(without: str) -> float:
    """In a process of its own, since numba keeps much from one compilation to the next."""
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, __file__, "--compile-without", without]
        return float(subprocess.check_output(command, env=os.environ | {"MEEPLESIM_CACHE": empty}))


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, default=list(GAMES))
@click.option("--repeats", default=21)
@click.option("--compile-without", hidden=True)
def main(games: list[str], repeats: int, compile_without: str | None) -> None:
    if compile_without:
        start = time.process_time()
        player(WITHOUT_FOR_COMPILING[compile_without], "lost-cities", "greedy")
        print(time.process_time() - start)
        return
    print_heading()
    for game in games:
        usual = player(nullcontext, game, "greedy")
        for name, change in WITHOUT_FOR_PLAYING.items():
            found = ratios(player(change, game, "greedy"), usual, repeats)
            print_row(f"`{game}`, playing without {name}", "", found)
        with tempfile.TemporaryDirectory() as folder:
            copy = {"strategy": "copy", "load": users_copy_of_greedy(game, Path(folder))}
            pair = (player(change, game, **copy) for change in (WITHOUT_THE_PROOF, nullcontext))
            print_row(f"`{game}`, a user's strategy without the proof", "", ratios(*pair, repeats))
    for name in list(WITHOUT_FOR_COMPILING)[1:]:
        pair = (partial(compiling_seconds, each) for each in (name, "nothing"))
        print_row(f"compiling without {name}", "", ratios(*pair, 3))


if __name__ == "__main__":
    main()
