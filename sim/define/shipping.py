"""Pickles work for another machine: users' code by value, installed code by name."""

import copyreg
import io
import linecache
import marshal
import pickle
import site
import sys
import sysconfig
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.compiler.identity import begin_request
from meeplesim._src.sim.compiler.reach import LOADED, is_users_module


def _named(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def by_name(declared: object) -> tuple[Any, tuple[str, str]] | None:
    built_in = ("meeplesim._src.sim.games.", "meeplesim._src.strategies.")
    for module in [each for each in sys.modules if each.startswith(built_in)]:
        for name, value in vars(sys.modules[module]).items():
            if value is declared:
                return _named, (module, name)
    return None


def reduced(declared: object) -> tuple[Any, ...]:
    """How a game or a strategy is pickled: ours by name, and users' with their code."""
    return by_name(declared) or (unpack, (pack(declared),))


def _users_modules() -> list[ModuleType]:
    """Those that were loaded, or imported from outside any installation."""
    places = [*map(sysconfig.get_path, ("stdlib", "platstdlib")), *site.getsitepackages()]
    installed = tuple(str(Path(place)) for place in (*places, site.getusersitepackages()))
    found = []
    for name, module in list(sys.modules.items()):
        if type(module) is not ModuleType or name != vars(module).get("__name__"):
            continue
        file = str(vars(module).get("__file__"))
        is_loose = file.endswith(".py") and not file.startswith(installed)
        is_loose = is_loose and "site-packages" not in file and is_users_module(name)
        if is_loose or name.startswith(LOADED):
            found.append(module)
    return found


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.sources: dict[str, list[str]] = {}
        """Generators are compiled from their source."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            self.sources[value.co_filename] = linecache.getlines(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)  # cloudpickle would drop the file's name
        if copyreg.dispatch_table.get(type(value)) is reduced:
            return by_name(value) or (object.__new__, (type(value),), vars(value))
        return super().reducer_override(value)


def pack(value: Any) -> bytes:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _users_modules() if module.__name__ not in already]
    pickled = io.BytesIO()
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        (pickler := _Pickler(pickled)).dump(value)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(
            f"a game or a strategy reads something that cannot be sent to the workers: {error}"
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return pickle.dumps((pickler.sources, pickled.getvalue()))


def unpack(pickled: bytes) -> Any:
    begin_request()
    sources, value = pickle.loads(pickled)
    for file, lines in sources.items():
        linecache.cache[file] = (0, None, lines, file)
    return pickle.loads(value)
