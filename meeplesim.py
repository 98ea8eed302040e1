"""Find out how a tabletop game is balanced, by playing it millions of times.

    import meeplesim as ms
    result = ms.simulate("cardcassonne", strategies=["expert", "greedy"], players=4)
    result.seats, result.strategies, result.plot()

Only this module and the command line are public. Each name is imported when it is first used.
"""

import importlib
import importlib.util
from pathlib import Path
from typing import Any

_HOMES = {
    "simulate": "analysis.studies.simulate.study",
    "compare": "analysis.studies.compare.study",
    "sweep": "analysis.studies.sweep.study",
    "skill": "analysis.studies.skill.study",
    "assumptions": "analysis.studies.assumptions.study",
    "balance": "analysis.studies.balance.study",
    "moves": "analysis.studies.moves.study",
    "tournament": "analysis.studies.tournament.study",
    "duel": "analysis.studies.duel.study",
    "tune": "analysis.studies.tune.study",
    "train": "analysis.studies.train.study",
    "load": "analysis.tools.stored",
    "report": "analysis.tools.stored",
    "resume": "analysis.tools.stored",
    "export": "analysis.tools.export",
    "decisions": "analysis.tools.log.decisions",
    "games": "analysis.tools.listings",
    "rules": "analysis.tools.listings",
    "strategies": "analysis.tools.listings",
    "check": "analysis.tools.check.check",
    "new": "analysis.tools.scaffold",
    "replay": "analysis.tools.watch.replay",
    "play": "analysis.tools.watch.play",
    "env": "analysis.tools.env.command",
    "metric": "sim.play.row_metrics",
    "Result": "analysis.output.result",
    "Interrupted": "analysis.conduct.study",
    "InputError": "sim.basics.errors",
    "RunError": "sim.basics.errors",
    "__version__": "sim",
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


def _other_homes() -> dict[str, str]:
    """The names for writing games and strategies, and each built-in game's module of helpers."""
    from sim import toolkit
    from sim.games.catalogue import built_in_folders

    modules = {folder: f"sim.games.{folder}" for folder in built_in_folders().values()}
    return dict.fromkeys(toolkit.__all__, toolkit.__name__) | modules


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [public for public in __dir__() if not public.startswith("_")]
    home = _HOMES.get(name) or (None if name.startswith("_") else _other_homes().get(name))
    if home is None:
        raise AttributeError(f"module 'meeplesim' has no attribute {name!r}")
    module = importlib.import_module(home)
    return module if home == f"sim.games.{name}" else getattr(module, name)


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_other_homes()])


_refuse_shadowing()

if __name__ == "__main__":
    from analysis.commands.program import run

    run(importlib.import_module("meeplesim"))
