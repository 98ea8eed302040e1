"""Keeps each helper's LLVM code, so that an edit compiles only what it touches again."""

import hashlib
import pickle
from contextlib import suppress
from copy import copy
from typing import Any, ClassVar

from numba import types
from numba.core.caching import NullCache
from numba.core.compiler import compile_result
from numba.core.environment import lookup_environment
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from meeplesim._src.sim.compiler import cache as disk
from meeplesim._src.sim.compiler.cache import are_present, toolchain
from meeplesim._src.sim.compiler.identity import sources_beside
from meeplesim._src.sim.compiler.libraries import HelperLibrary
from meeplesim._src.sim.compiler.ordinary.kinds import Constant
from meeplesim._src.sim.compiler.reach import CORE

_PLAIN_TYPES: tuple[Any, ...] = (
    types.Number,
    types.Boolean,
    types.NoneType,
    types.Record,
    types.SliceType,
)
_PLAIN_TYPES += (types.Array, types.BaseTuple, types.Optional, types.Omitted, types.UnicodeType)


def _described(value: Any) -> Any:
    """Describe a type in the same way in every process, or raise `TypeError`."""
    kind = type(value)
    homes = [each.__module__ for each in kind.__mro__ if each.__module__.startswith(CORE)]
    if value is None or kind in (str, int, bool, float):
        return value
    if kind is tuple:
        return list(map(_described, value))
    if isinstance(value, type) and value.__module__.startswith(CORE):
        return value.__module__, value.__qualname__, getattr(value, "_fields", ())
    if isinstance(value, types.Omitted):
        return "omitted", _described(value.value)
    if isinstance(value, Constant):
        raise TypeError(value)
    if isinstance(value, types.Type) and homes:
        return kind.__name__, _described(value.key), sources_beside(homes[0])
    if isinstance(value, _PLAIN_TYPES):
        return kind.__name__, value.name, _described(value.key)
    raise TypeError(value)


class HelperCache(NullCache):
    """The cache of one helper, in the form that numba's dispatchers use."""

    pending: ClassVar[list[tuple[str, Any]]] = []
    """Helpers wait here until their entry point has compiled without an error."""

    def __init__(self, identity: str) -> None:
        self._identity = identity

    def _key(self, arguments: Any) -> str:
        described = repr((self._identity, _described(tuple(arguments)), toolchain()))
        return "helper-" + hashlib.sha256(described.encode()).hexdigest()[:32]

    def load_overload(self, arguments: Any, context: Any) -> Any:
        with suppress(Exception):  # whatever is wrong with it, it is compiled again
            stored = pickle.loads(disk.read(self._key(arguments)) or b"")
            units, symbols, description, environment, others, signature = stored
            if not are_present(symbols) or signature.args != tuple(arguments):
                return None
            library = HelperLibrary(context.codegen(), "helper")
            library.units = units
            return compile_result(
                typing_context=context.typing_context,
                target_context=context,
                entry_point=context.get_executable(library, description, environment),
                library=library,
                fndesc=description,
                environment=environment,
                referenced_envs=others,
                signature=signature,
                objectmode=False,
                lifted=(),
            )
        return None

    def save_overload(self, arguments: Any, result: Any) -> None:
        with suppress(TypeError):
            _described(result.signature.return_type)
            self.pending.append((self._key(arguments), result))

    @classmethod
    def store_pending(cls) -> None:
        while cls.pending:
            key, result = cls.pending.pop()
            units = result.library.units
            description = copy(result.fndesc)
            variables = [name for unit in units for name in unit.variables]
            if any("numba.dynamic" in name for name in variables):
                continue  # it points into this process's memory
            description.typemap = description.calltypes = None
            symbols = {name for unit in units for name in unit.needs}
            symbols -= {name for unit in units for name in unit.functions}
            symbols -= {each.name for each in rtsys.library.get_defined_functions()}
            found = filter(None, map(lookup_environment, variables))
            environments = result.environment, [each for each in found if each.can_cache()]
            disk.write(key, dumps((units, symbols, description, *environments, result.signature)))
