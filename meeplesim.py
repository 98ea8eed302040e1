"""Find out how a tabletop game is balanced, by playing it millions of times.

    import meeplesim as ms
    result = ms.simulate("cardcassonne", strategies=["expert", "greedy"], players=4)
    result.seats, result.strategies, result.plot()

Only this module and the command line are public. Each name is imported when it is first used.
"""

import ast
import importlib
import importlib.util
from pathlib import Path
from types import FunctionType
from typing import Any

_STUB = Path(__file__).resolve().parent / "meeplesim-stubs" / "__init__.pyi"
_HOMES = {
    name.name: statement.module or ""
    for statement in ast.parse(_STUB.read_bytes()).body
    if isinstance(statement, ast.ImportFrom)
    for name in statement.names
    if name.asname
}


def _refuse_shadowing() -> None:
    """Our packages have common names, so a user's file can hide one of them."""
    for package in ("sim", "strategies", "analysis"):
        ours = Path(__file__).resolve().parent / package / "__init__.py"
        try:
            found = importlib.util.find_spec(package)
        except ValueError:
            found = None
        if found is None or found.origin is None or Path(found.origin).resolve() != ours:
            other = found.origin if found and found.origin else f"a module named {package}"
            raise ImportError(
                f"{other} hides meeplesim's own package {package!r}. Rename it, say to "
                f"my_{package}.py, and restart Python. (On the command line, --load takes it as "
                "it is.)"
            )


def _toolkit_names() -> list[str]:
    return list(importlib.import_module("sim.toolkit").__all__)


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [public for public in __dir__() if not public.startswith("_")]
    if name not in _HOMES:
        if name.startswith("_") or name not in _toolkit_names():
            raise AttributeError(f"module 'meeplesim' has no attribute {name!r}")
        return getattr(importlib.import_module("sim.toolkit"), name)
    found = getattr(__import__(_HOMES[name], fromlist=[name]), name)
    if isinstance(found, FunctionType):
        importlib.import_module("analysis.request.explaining").explain(found)
    return found


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_toolkit_names()])


_refuse_shadowing()

if __name__ == "__main__":
    from analysis.commands.program import run

    run(importlib.import_module("meeplesim"))
