"""The share of a run's CPU time that holds the interpreter's lock. Its inverse caps the threads.

A timer that counts CPU time interrupts whichever thread is running, and machine code notes whether
that thread holds the lock. So the figure does not depend on how busy the machine is. Unix only.
"""

import ctypes
import signal
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import numba
import numpy as np
from measuring import hardware

import meeplesim as ms

_SECONDS_BETWEEN_SAMPLES = 0.001
_holds_lock = ctypes.CFUNCTYPE(ctypes.c_int)(("PyGILState_Check", ctypes.pythonapi))
_samples = np.zeros(2, np.int64)
_samples_address = _samples.ctypes.data


@numba.extending.intrinsic
def _pointer(context: Any, address: Any) -> Any:
    kind = numba.types.CPointer(numba.int64)
    return kind(address), lambda c, builder, _, given: builder.inttoptr(
        given[0], c.get_value_type(kind)
    )


@numba.cfunc("void(int32)")
def _sample(number: int) -> None:
    _pointer(_samples_address)[_holds_lock()] += 1


def share_holding_the_lock(work: Callable[[], object]) -> tuple[float, float]:
    """With its standard error."""
    ctypes.CDLL(None).signal(signal.SIGPROF, ctypes.c_void_p(_sample.address))
    _samples[:] = 0
    signal.setitimer(signal.ITIMER_PROF, _SECONDS_BETWEEN_SAMPLES, _SECONDS_BETWEEN_SAMPLES)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    share = _samples[1] / _samples.sum()
    return share, (share * (1 - share) / _samples.sum()) ** 0.5


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, default=lambda: list(ms.games().games["name"]))
@click.option("--games", "count", default="4M")
def main(games: list[str], count: str) -> None:
    print(f"{hardware()}\n\n| `greedy` at | playing | with `--out` |\n|---|---|---|")
    for game in games:
        play = partial(ms.simulate, game, strategies="greedy", seed=1, workers=1)
        with tempfile.TemporaryDirectory() as folder:
            play(games=count, out=Path(folder, "warm"))  # a long run compiles a loop of its own
            found = [
                share_holding_the_lock(partial(play, games=count, out=out))
                for out in (None, Path(folder, "run"))
            ]
        cells = (f"{share:.1%} ± {2 * error:.1%}" for share, error in found)
        print(f"| `{game}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
