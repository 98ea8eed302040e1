"""Loads users' files, and registers the games and strategies that they declare."""

import hashlib
import sys
from pathlib import Path
from types import ModuleType

from sim.errors import InputError
from sim.game import Game
from sim.games import register_game
from sim.strategy import Strategy
from strategies.catalogue import register_strategy


def load_file(path: str | Path) -> None:
    file = Path(path).resolve()
    try:
        source = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot load {path}: {error.strerror}") from None
    module = ModuleType(f"meeplesim_loaded_{hashlib.sha256(bytes(file)).hexdigest()[:12]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    for value in vars(module).values():
        if isinstance(value, Game):
            register_game(value)
        elif isinstance(value, Strategy):
            register_strategy(value)
