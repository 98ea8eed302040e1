"""Loads users' files, and registers the games and strategies that they declare."""

import hashlib
import linecache
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

from sim.basics.errors import InputError
from sim.basics.spelling import folded
from sim.compiler.diagnosis import place, what_was_raised
from sim.compiler.reach import LOADED, is_users_module
from sim.define.game import Game
from sim.define.strategy import Strategy
from sim.games.catalogue import forget_game, register_game
from strategies.catalogue import forget_strategy, register_strategy

_imported_by_loads: set[str] = set()
_declared_by_loads: list[Game | Strategy] = []


def _forget_earlier_loads() -> None:
    """So that a notebook meets only the files that it names, and as they are now."""
    while _declared_by_loads:
        declared = _declared_by_loads.pop()
        forget_game(declared) if isinstance(declared, Game) else forget_strategy(declared)
    while _imported_by_loads:
        sys.modules.pop(_imported_by_loads.pop(), None)


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    before, path_before, skipped_bytecode = set(sys.modules), [*sys.path], sys.dont_write_bytecode
    # Last on the path, so that a user's strategies.py cannot hide our package. No bytecode is
    # kept, because Python misses an edit that keeps the size and falls in the same second.
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path[:] = path_before
        sys.dont_write_bytecode = skipped_bytecode
        for name in filter(is_users_module, sys.modules.keys() - before):
            file = str(vars(sys.modules[name]).get("__file__"))
            if Path(file).is_relative_to(folder) and "site-packages" not in file:
                _imported_by_loads.add(name)


def _executed(path: str | os.PathLike[str]) -> ModuleType:
    invalidate_caches()
    linecache.checkcache()
    given = Path(path).expanduser().resolve()
    file = given / "__init__.py" if given.is_dir() else given
    try:
        source = file.read_bytes()
    except OSError as error:
        reason = "the folder has no __init__.py" if given.is_dir() else error.strerror
        raise InputError(f"cannot load {path}: {reason}") from None
    module = ModuleType(LOADED + hashlib.sha256(bytes(file)).hexdigest()[:12])
    module.__file__ = str(file)
    if file.name == "__init__.py":
        module.__path__, module.__package__ = [str(file.parent)], module.__name__
    with _importing_from(file.parent):
        sys.modules[module.__name__] = module
        try:
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except SyntaxError as error:
            where = f" ({place(error.filename, error.lineno or 1)})" if error.filename else ""
            raise InputError(f"cannot load {path}: {error.msg}{where}") from None
        except (Exception, SystemExit) as error:
            reason = what_was_raised(error).removeprefix("InputError: ")
            raise InputError(f"cannot load {path}: {reason}") from error
    return module


def load_files(paths: Iterable[str | os.PathLike[str]]) -> None:
    """Each is a Python file, or a folder with an `__init__.py`."""
    _forget_earlier_loads()
    homes: dict[tuple[str, str | None], str] = {}
    for path in paths:
        values = vars(_executed(path)).values()
        declared = [v for v in values if isinstance(v, Game | Strategy) and not v.built_in]
        if not declared:
            raise InputError(f"{path} declares no game, and no strategy with @strategy")
        _declared_by_loads.extend(declared)
        for each in declared:
            key: tuple[str, str | None]
            if isinstance(each, Game):
                key, code = (folded(each.name), None), each.bindings["apply"].__code__
                register_game(each)
            else:
                key, code = (folded(each.name), folded(each.game or "")), each.choose.__code__
                register_strategy(each)
            home = f"{code.co_filename}, line {code.co_firstlineno}"
            if homes.setdefault(key, home) != home:
                raise InputError(f"{each.name} is declared twice: in {homes[key]}, and in {home}")
