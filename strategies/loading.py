"""Loads users' files, and registers the games and strategies that they declare."""

import linecache
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.compiler.diagnosis import place, what_was_raised
from meeplesim._src.sim.compiler.identity import begin_request, fingerprint
from meeplesim._src.sim.compiler.reach import LOADED, is_users_module
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import Strategy
from meeplesim._src.sim.games.catalogue import forget_game, register_game
from meeplesim._src.sim.move_rules.gauges import is_move_function
from meeplesim._src.strategies.catalogue import forget_strategy, register_strategy
from meeplesim._src.strategies.like import Like
from meeplesim._src.strategies.neighbours import forget_files, import_file

_IN_PACKAGE = re.compile(rf"{LOADED}\w+\.")
_declared_by_loads: list[Game | Strategy] = []


def _forget_earlier_loads() -> None:
    """So that a notebook meets only the files that it names, and as they are now."""
    while _declared_by_loads:
        declared = _declared_by_loads.pop()
        forget_game(declared) if isinstance(declared, Game) else forget_strategy(declared)
    forget_files()


@contextmanager
def _on_the_path(folder: Path) -> Iterator[None]:
    """For a file that imports by other means: with `importlib`, or after adding to `sys.path`."""
    before, path_before, skipped_bytecode = set(sys.modules), [*sys.path], sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        added = [Path(each).resolve() for each in sys.path if each not in path_before]
        sys.path[:] = path_before
        sys.dont_write_bytecode = skipped_bytecode
        for name in filter(is_users_module, sys.modules.keys() - before):
            file = Path(str(vars(sys.modules[name]).get("__file__"))).resolve()
            is_near = any(map(file.is_relative_to, [folder, *added]))
            if is_near and "site-packages" not in file.parts and not name.startswith(LOADED):
                del sys.modules[name]


def _executed(path: str | os.PathLike[str]) -> ModuleType:
    linecache.checkcache()
    given = Path(path).expanduser().resolve()
    file = given / "__init__.py" if given.is_dir() else given
    try:
        file.open("rb").close()
    except OSError as error:
        reason = "the folder has no __init__.py" if given.is_dir() else error.strerror
        raise InputError(f"cannot load {path}: {reason}") from None
    with _on_the_path(file.parent):
        try:
            return import_file(file)
        except SyntaxError as error:
            where = f" ({place(error.filename, error.lineno or 1)})" if error.filename else ""
            raise InputError(f"cannot load {path}: {error.msg}{where}") from None
        except (Exception, SystemExit) as error:
            reason = _IN_PACKAGE.sub("", what_was_raised(error).removeprefix("InputError: "))
            raise InputError(f"cannot load {path}: {reason}") from error


def _function(declared: Game | Strategy) -> Any:
    return declared.functions["apply"] if isinstance(declared, Game) else declared.choose


def _home(function: FunctionType) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def _clash(one: Game | Strategy, other: Game | Strategy) -> bool:
    """Whether one name would stand for both."""
    if one is other or folded(one.name) != folded(other.name):
        return False
    if isinstance(one, Game) != isinstance(other, Game):
        return False
    games = {folded(game) for each in (one, other) if (game := getattr(each, "game", None))}
    if isinstance(one, Like) and isinstance(other, Like):
        return len(games) < 2 and one.help != other.help
    first, second = _function(one), _function(other)
    # A file that is loaded, and also imported from another folder, runs twice.
    is_rerun = _home(first) == _home(second) and first.__globals__ is not second.__globals__
    return len(games) < 2 and not (is_rerun and fingerprint(first, {}) == fingerprint(second, {}))


def _serves_a_study(value: Any) -> bool:
    """A metric of the rows, or a function that names a kind of move."""
    return type(value).__name__ == "RowMetric" or is_move_function(value)


def _with_names(variables: dict[str, Any]) -> dict[str, Any]:
    """A strategy that was made with `like`, and has no name, takes that of its variable."""
    return {
        variable: replace(value, name=variable.replace("_", "-"))
        if isinstance(value, Like) and not value.name
        else value
        for variable, value in variables.items()
    }


def load_files(paths: Iterable[str | os.PathLike[str]]) -> None:
    """Each is a Python file, or a folder with an `__init__.py`."""
    _forget_earlier_loads()
    begin_request()
    homes: dict[Game | Strategy, str] = {}
    for path in paths:
        values = _with_names(vars(_executed(path))).items()
        declared = {v: n for n, v in values if isinstance(v, Game | Strategy) and not v.built_in}
        if not declared and not any(_serves_a_study(each) for _, each in values):
            raise InputError(f"{path} declares no game, and no strategy with @strategy or like")
        _declared_by_loads.extend(declared)
        for each, variable in declared.items():
            home = homes.setdefault(each, f"{variable} in {path}")
            for other in (other for other in homes if _clash(each, other)):
                raise InputError(f"{each.name} is declared twice: as {homes[other]}, and as {home}")
            register_game(each) if isinstance(each, Game) else register_strategy(each)
