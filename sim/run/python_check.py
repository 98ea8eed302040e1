"""Checks the compiler: a user's new code plays a few games both compiled and as plain Python.

If the two differ, no result can be trusted, so the run stops.
"""

import hashlib
import io
import threading
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import replace

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.compiler import cache
from meeplesim._src.sim.compiler.cache import toolchain
from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.define.limits import users_definition
from meeplesim._src.sim.parts.records import bytes_of
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Control, Engine, StoppedError, Worker
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.match import Match

_MOST_DEALS = 6
_ENOUGH_DECISIONS = 250
_MOST_SECONDS = 5
"""Plain Python may be very slow. The time limits only how much is compared."""
_ADVICE = "That is a fault in meeplesim's compiler. Write that code more simply, or use --plain"

_compared: set[str] = set()


def _play_deal(engine: Engine, deal: int, control: Control) -> tuple[bytes, int]:
    """Return the deal's rows and last position as bytes, and the decisions in its last game."""
    worker = Worker(engine, deal, 1)
    roster = np.array([worker.seats(entrant) for entrant in engine.batch.entrants])
    rows = worker.play(roster, engine.seatings, control)
    state = bytes_of(worker.bench["state"])
    layout = engine.batch.rules.game.state_layout
    whole_numbers = np.ones(layout.itemsize, bool)
    for offset, size in _floats_in(layout, 0):  # their last digits may differ
        whole_numbers[offset : offset + size] = False
    return rows.tobytes() + state[whole_numbers].tobytes(), int(worker.bench["decisions"])


def _floats_in(layout: np.dtype, offset: int) -> Iterator[tuple[int, int]]:
    """Yield the offset and the size of each floating-point field."""
    if layout.base.kind == "f":
        yield offset, layout.itemsize
    for kind, place, *_ in (layout.base.fields or {}).values():
        for start in range(offset, offset + layout.itemsize, layout.base.itemsize):
            yield from _floats_in(kind, start + place)


def _first_difference(compiled: Batch, plain: Batch, deal: int) -> str:
    """Replay the deal both ways, move by move, and describe where they first differ."""
    game = compiled.rules.game
    for number in range(deal * compiled.games_per_deal, (deal + 1) * compiled.games_per_deal):
        one = Match.of(compiled, number + 1)
        other = Match.of(plain, number + 1)
        difference = f"game {game.name} is set up differently"
        while one.memory_bytes() == other.memory_bytes() and not one.over:
            at = f"at decision {one.moves_made + 1}"
            if one.legal_moves() != other.legal_moves():
                return f"game {game.name} allows other moves {at}"
            if (move := one.choose()) != other.choose():
                strategy = one.players[one.seat].entrant.strategy
                who = f"strategy {strategy.name} ({users_definition(strategy.choose)})"
                return f"{who} chooses another move {at}"
            one.apply(move)
            other.apply(move)
            kind = game.named_moves[move].kind.name
            difference = f"the move {kind} of game {game.name} has another effect {at}"
        if one.memory_bytes() != other.memory_bytes():
            return difference
    return f"game {game.name} is scored differently"


def _compare(engine: Engine) -> None:
    batch = engine.batch
    entrants = tuple(each.as_plain_python() for each in batch.entrants)
    rules = replace(batch.rules, plain=not batch.rules.game.built_in)
    plain_batch = replace(batch, rules=rules, entrants=entrants)
    plain_engine = Engine(plain_batch)
    control = Control()
    decisions = 0
    timer = threading.Timer(_MOST_SECONDS, control.stop)
    timer.start()
    try:
        for deal in range(_MOST_DEALS):
            try:
                expected, length = _play_deal(engine, deal, control)
            except GameError:  # the run itself will come to it, and explain it
                return
            if _play_deal(plain_engine, deal, control)[0] != expected:
                where = _first_difference(batch, plain_batch, deal)
                raise InputError(
                    f"compiled code differs from Python: in deal {deal + 1}, {where}. {_ADVICE}"
                )
            decisions += length * batch.games_per_deal
            if decisions >= _ENOUGH_DECISIONS:
                return
    finally:
        timer.cancel()


def check_against_python(engine: Engine) -> None:
    """Compare the user's code in an engine's batch, unless that has been done before."""
    batch = engine.batch
    functions = [*batch.rules.game.functions.values()] if not batch.rules.game.built_in else []
    own = [each for each in batch.entrants if each.as_plain_python() != each]
    functions += [each.strategy.choose for each in own]
    identities = [identify(each, {}) for each in functions]
    # What extends numba has no meaning in Python to compare with.
    if batch.rules.plain or not identities or any(each.extends_numba for each in identities):
        return
    described = repr((sorted(each.digest for each in identities), toolchain()))
    key = "compared-" + hashlib.sha256(described.encode()).hexdigest()[:32]
    if key in _compared or cache.read(key) is not None:
        return
    with suppress(StoppedError), redirect_stdout(io.StringIO()):  # the user's own prints
        _compare(engine)
    _compared.add(key)
    cache.write(key, b"")
