"""Find out how a tabletop game is balanced, by playing it millions of times.

    import meeplesim as ms
    result = ms.simulate("cardcassonne", strategies=["expert", "greedy"], players=4)
    result.seats, result.strategies, result.plot()

Only this module and the command line are public. Each name is imported when it is first used.
"""

import ast
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

from meeplesim._src.analysis.studies import catalogue as _studies

_TOOLKIT = "meeplesim._src.sim.toolkit"
_HOMES = {
    name.name: statement.module or ""
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, ast.ImportFrom)
    for name in statement.names
    if name.asname
}
_HOMES |= {name: _studies.module_of(name) for name in _studies.STUDY_NAMES}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [public for public in __dir__() if not public.startswith("_")]
    if name not in _HOMES:
        if name.startswith("_") or name not in import_module(_TOOLKIT).__all__:
            raise AttributeError(f"module 'meeplesim' has no attribute {name!r}")
        return getattr(import_module(_TOOLKIT), name)
    found = getattr(__import__(_HOMES[name], fromlist=[name]), name)
    if isinstance(found, FunctionType):
        import_module("meeplesim._src.analysis.request.declarations").add_shared_help(found)
    return found


def __dir__() -> list[str]:
    return sorted([*_HOMES, *import_module(_TOOLKIT).__all__])
