"""How games and strategies are pickled: ours by name, and users' with their code."""

import sys
from importlib import import_module
from typing import Any


def _named(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def by_name(declared: object) -> tuple[Any, tuple[str, str]] | None:
    for module in [each for each in sys.modules if each.startswith(("sim.games.", "strategies."))]:
        for name, value in vars(sys.modules[module]).items():
            if value is declared:
                return _named, (module, name)
    return None


def reduced(declared: object) -> tuple[Any, ...]:
    from sim.define.shipping import pack, unpack

    return by_name(declared) or (unpack, (pack(declared),))
