"""Imports users' files, so that each meets the files beside it and no other's.

Each folder becomes a package under a name of our own. The modules in it get an `__import__` that
looks in that package first. So two folders can each have a helpers.py.
"""

import builtins
import hashlib
import linecache
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, find_spec, module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from meeplesim._src.sim.compiler.reach import LOADED, is_library

_folders: dict[str, Path] = {}


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # No bytecode is kept: Python misses an edit that keeps the size and falls in one second.
        source = self.get_data(self.path)
        code = compile(source, self.path, "exec", dont_inherit=True)
        # Messages quote, and the compiler rereads, the text that ran, even after an edit.
        lines = [f"{line}\n" for line in decode_source(source).split("\n")]
        linecache.cache[self.path] = (len(source), None, lines, self.path)
        return code

    def exec_module(self, module: ModuleType) -> None:
        folder = _folders[module.__name__.partition(".")[0]]
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(_import, folder)}
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if path and name.startswith(LOADED) else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin)
        return spec


def _package(folder: Path) -> ModuleType:
    name = LOADED + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    if name not in sys.modules:
        _folders[name] = folder
        sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
        sys.modules[name].__path__ = [str(folder)]
    return sys.modules[name]


def _is_neighbour(folder: Path, name: str) -> bool:
    # As in Python, a file such as turtle.py hides a standard module that is not in use yet.
    is_unused = name in sys.stdlib_module_names and name not in sys.modules
    if (is_library(name) and not is_unused) or name == "meeplesim":
        return False
    spec = PathFinder.find_spec(name, [str(folder)])
    if spec is None or spec.origin:
        return spec is not None
    # As in Python, a folder without an __init__.py gives way to an installed package.
    elsewhere = find_spec(name)
    return elsewhere is None or not elsewhere.origin


def _import(
    folder: Path,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Any = (),
    level: int = 0,
) -> ModuleType:
    first = name.partition(".")[0]
    if level or not _is_neighbour(folder, first):
        return builtins.__import__(name, globals, locals, fromlist, level)
    package = _package(folder).__name__
    found = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
    return found if fromlist else import_module(f"{package}.{first}")


def import_file(file: Path) -> ModuleType:
    """The file's module, which runs once, whether it is loaded or imported by a neighbour."""
    invalidate_caches()
    package = _package(file.parent)
    if file.name == "__init__.py":
        module = package
    else:
        name = f"{package.__name__}.{file.name.removesuffix('.py').replace('.', '-')}"
        module = sys.modules.get(name) or module_from_spec(ModuleSpec(name, None))
    if vars(module).get("__file__") != str(file):
        module.__file__, sys.modules[module.__name__] = str(file), module
        _Loader(module.__name__, str(file)).exec_module(module)
    return module


def forget_files() -> None:
    for name in [name for name in sys.modules if name.startswith(LOADED)]:
        linecache.cache.pop(str(vars(sys.modules.pop(name)).get("__file__")), None)
