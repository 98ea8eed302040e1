"""Hashes a function together with all the code that it can run and the values that it can read.

Comments, line numbers and the names of files and modules do not count. Python's own library and a
few others count by name. Anything that cannot be hashed, such as a file that the function opens,
is listed, and such a function is never cached on disk.
"""

import copyreg
import enum
import hashlib
import inspect
import pathlib
import re
import sys
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, reduce
from types import (
    BuiltinMethodType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.reach import (
    CORE,
    Bindings,
    Path,
    built_ins_read,
    imported_by,
    is_built_in,
    is_library,
    is_users_module,
    reads,
    recursive_among,
    unwrapped,
)
from meeplesim._src.sim.parts.primitive import is_primitive

_MEANINGFUL_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR
_IMMUTABLE_TYPE = 1 << 8
"""The flag of a class that is written in C."""
_ATOMS = (type(None), type(...), bool, int, float, complex, str, bytes, range)
_OPAQUE_BUILT_INS = {"eval", "exec", "globals", "input", "open", "__import__"}
_FILE_READERS = re.compile(r"open|load|loadtxt|genfromtxt|fromfile|read_\w+|import_module|getenv")
_BOOKKEEPING = re.compile(
    r"_[a-z]\w*[a-z]_|_abc_impl|__(module|doc|dict|weakref|firstlineno|static_attributes|objclass"
    r"|annotat\w+|dataclass_fields|slotnames|orig_bases|orig_class|parameters|classdictcell)__"
)
"""Attributes that Python keeps on classes and enum members, which say nothing about play."""


@dataclass
class Identity:
    digest: str = ""
    unhashable: list[str] = field(default_factory=list)
    """What could not be hashed, and where it is read."""
    functions: dict[FunctionType, dict[Path, Any]] = field(default_factory=dict)
    """All that were reached, each with what it reads."""
    texts: set[str] = field(default_factory=set)
    """Every string in the code and the values."""
    recursive: set[FunctionType] = field(default_factory=set)
    """The functions that can call themselves, however indirectly."""
    extends_numba: bool = False
    """Whether it reaches ufuncs or overloads, which numba may have compiled with older values."""

    @property
    def users(self) -> list[FunctionType]:
        """The functions that are neither ours nor a library's."""
        return [f for f in self.functions if not (is_built_in(f) or is_library(f.__module__))]

    @property
    def may_be_stored(self) -> bool:
        """Whether it may be cached. Recursive code may not, as numba links it by address."""
        return not (self.unhashable or self.extends_numba or self.recursive)

    @property
    def key(self) -> str:
        """The key of its machine code. If anything is unhashable, the key lasts for one request."""
        return f"{self.digest} {_requests}" if self.unhashable else self.digest


_requests = 0
_ours: dict[tuple[Any, ...], Identity] = {}
_users: dict[tuple[Any, ...], Identity] = {}


def look_afresh() -> None:
    """Forget the hashes of users' code, whose global values may have changed."""
    _users.clear()


def begin_request() -> None:
    """Begin a new request, in which unhashable code is compiled again."""
    global _requests
    _requests += 1
    look_afresh()


def users_overloads() -> list[tuple[Any, FunctionType]]:
    """Each function or attribute's name that users gave numba a compiled form of, and that form."""
    registry = getattr(sys.modules.get("numba.core.typing.templates"), "builtin_registry", None)
    return _users_overloads_among((*registry.functions, *registry.attributes) if registry else ())


@lru_cache(1)
def _users_overloads_among(templates: tuple[Any, ...]) -> list[tuple[Any, FunctionType]]:
    found = []
    for template in templates:
        form = getattr(template, "_overload_func", None)
        # numba makes some of its own with `exec`, and those name no module.
        if form is not None and form.__module__ and is_users_module(form.__module__):
            found.append((getattr(template, "_attr", template.key), form))
    return found


def _library_name(value: Any) -> str | None:
    """Its name, if a library has it under that name."""
    name = getattr(value, "__qualname__", None) or getattr(value, "__name__", None)
    for home in (getattr(value, "__module__", None), "numpy", "scipy.special"):
        if isinstance(name, str) and isinstance(home, str) and is_library(home):
            module: Any = sys.modules.get(home)
            if reduce(lambda at, part: getattr(at, part, None), name.split("."), module) is value:
                return f"{home.partition('.')[0]}.{name}"
    return None


class _Hasher:
    """Describes values in a form whose `repr` is complete and the same in every process."""

    def __init__(self, bindings: Bindings) -> None:
        self.found = Identity()
        self._bindings = bindings
        self._overloads = users_overloads()
        self._numbers: dict[int, int] = {}
        self._queue: list[tuple[Any, str]] = []
        self._where = ""

    def identity_of(self, function: Any) -> Identity:
        digest = hashlib.sha256(repr(self._described(function)).encode())
        for value, where in self._queue:  # which grows meanwhile
            self._where = where
            try:
                contents = self._contents(value)
            except Exception:  # whatever the object raises when asked for its state
                contents = self._unhashable(f"a {type(value).__name__}")
            digest.update(repr(contents).encode())
        self.found.digest = digest.hexdigest()[:32]
        self.found.recursive = recursive_among(self.found.functions)
        return self.found

    def _unhashable(self, what: str) -> str:
        entry = f"{self._where}, {what}"
        if entry not in self.found.unhashable:
            self.found.unhashable.append(entry)
        return "unknown"

    def _described(self, value: Any) -> Any:
        """Describe a simple value. Queue any other and return its number, so that cycles end."""
        kind = type(value)
        if kind in _ATOMS:
            if kind is str:
                self.found.texts.add(value)
            return hex(value) if kind is int else (kind.__name__, value)
        if kind is tuple:
            return list(map(self._described, value))
        if kind is slice:
            return "slice", self._described((value.start, value.stop, value.step))
        if kind is frozenset:
            return "frozenset", self._members(value)
        if kind is CodeType:
            arguments = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
            steps = value.co_code, value.co_exceptiontable, value.co_flags & _MEANINGFUL_FLAGS
            return arguments, names, steps, self._described(value.co_consts)
        if isinstance(value, np.dtype):
            return described_layout(value)
        if isinstance(value, np.generic) and not value.dtype.hasobject:
            return described_layout(value.dtype), _hashed(value)
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._queue)
            self._queue.append((value, self._where))
        return self._numbers[id(value)]

    def _members(self, members: Any) -> list[Any]:
        return list(map(self._described, in_order(members)))

    def _named(self, attributes: Any) -> list[Any]:
        return [(name, self._described(attributes[name])) for name in sorted(attributes)]

    def _contents(self, value: Any) -> Any:
        kind = type(value)
        if kind is list:
            return "list", self._described(tuple(value))
        if kind is set:
            return "set", self._members(value)
        if kind in (dict, MappingProxyType):
            return "dict", self._described(tuple(value.items()))
        if kind is np.ndarray and value.dtype.hasobject:
            return value.shape, self._described(tuple(value.flat))
        if kind is np.ndarray:
            return described_layout(value.dtype), value.shape, _hashed(value)
        if isinstance(value, ModuleType):
            if not is_users_module(value.__name__):
                return "module", value.__name__
            return self._named({n: v for n, v in vars(value).items() if not n.startswith("__")})
        forms = tuple(form for key, form in self._overloads if key is value)
        self.found.extends_numba |= bool(forms)
        return self._described(forms), self._code_or_object(value)

    def _code_or_object(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and is_primitive(value):
            return "primitive", value.__name__, sources_beside(getattr(value, "compiled_in", ""))
        if callable(value) and (name := _library_name(value)):
            is_reader = _FILE_READERS.fullmatch(name.rpartition(".")[2])
            return self._unhashable("which reads from outside") if is_reader else name
        if isinstance(value, FunctionType):
            return value.__name__ if value.__module__ == "typing" else self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, pathlib.PurePath):
            return self._unhashable("a file that may change")
        if type(value).__module__.partition(".")[0] == "numba" and (parts := _of_numba(value)):
            self.found.extends_numba |= unwrapped(value) is value
            return self._described(parts)
        if hasattr(value, "__wrapped__") and unwrapped(value) is not value:
            return self._described(value.__wrapped__)
        return self._described(_parts(value))

    def _function(self, function: FunctionType) -> Any:
        values = self.found.functions[function] = reads(function, self._bindings)
        read = []
        for path, value in values.items():
            self._where = f"{'.'.join(path)} in {function.__name__}()"
            # Another strategy counts by its function, unless more of its declaration is read.
            is_called = hasattr(type(value), "py_func")
            is_called = is_called and vars(value).keys().isdisjoint(function.__code__.co_names)
            read.append((path, self._described(value.py_func if is_called else value)))
        if is_users_module(function.__module__):
            imports = [name for name in imported_by(function) if is_users_module(name)]
            for name in sorted(built_ins_read(function) & _OPAQUE_BUILT_INS) + imports:
                self._where = f"{name or 'import'} in {function.__name__}()"
                self._unhashable("which reads from outside")
        self._where = f"a default or an attribute of {function.__name__}()"
        names = function.__code__.co_names
        forms = tuple(form for key, form in self._overloads if type(key) is str and key in names)
        self.found.extends_numba |= bool(forms)
        given = (function.__code__, function.__defaults__, function.__kwdefaults__, forms)
        return self._described(given), self._named(vars(function)), read

    def _class(self, kind: type) -> Any:
        if is_library(kind.__module__) and kind.__module__ != "types":
            return "class", kind.__module__.partition(".")[0], kind.__qualname__
        own = {name: each for name, each in vars(kind).items() if not _BOOKKEEPING.fullmatch(name)}
        if kind.__module__.startswith(CORE):
            own.pop("__init__", None)  # that of `Cards` reads a file, whose content the object has
        members: Any = tuple(kind.__members__.items()) if isinstance(kind, enum.EnumMeta) else ()
        own = {name: each for name, each in own.items() if name not in dict(members)}
        return (
            kind.__name__,
            self._described((type(kind), kind.__bases__, members)),
            self._named(own),
        )


@cache
def sources_beside(module: str) -> bytes:
    """Hash a module's folder and `sim/parts`, all of which its numba extensions may use."""
    root = pathlib.Path(__file__).parents[2]
    folders = (root.joinpath(*module.split(".")[2:-1]), root / "sim" / "parts") if module else ()
    sources = (file.read_bytes() for folder in folders for file in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).digest()


def _hashed(numbers: Any) -> Any:
    """Hash an array field by field, since the padding between fields is undefined."""
    if numbers.dtype.names:
        return [_hashed(np.asarray(numbers[name])) for name in numbers.dtype.names]
    return hashlib.sha256(numbers.tobytes()).digest()


def described_layout(kind: np.dtype[Any]) -> Any:
    """Describe a layout with its metadata, which `repr` omits although it has a choice's names."""
    if kind.subdtype:
        return described_layout(kind.base), kind.shape
    inner = [(name, at[1], described_layout(at[0])) for name, at in (kind.fields or {}).items()]
    return None if kind.names else kind.str, kind.itemsize, repr(kind.metadata), inner


def in_order(members: Any) -> list[Any]:
    """A set's members, in an order that is the same in every process."""
    if all(isinstance(each, int | float) for each in members):
        return sorted(members)
    return sorted(members, key=lambda each: _Hasher({}).identity_of(each).digest)


def _of_numba(value: Any) -> tuple[Any, ...]:
    """The code and the settings of what numba's decorators made."""
    compiler = getattr(value, "_dispatcher", value)  # a ufunc has one inside
    function = getattr(compiler, "py_func", None) or getattr(value, "_defn", None)
    if function is None:
        return ()
    is_fixed = getattr(value, "_frozen", False) or not getattr(value, "_can_compile", True)
    signatures = list(compiler.overloads) if is_fixed else []
    settings = sorted(getattr(compiler, "targetoptions", {}).items())
    return function, repr((signatures, settings, getattr(compiler, "locals", None)))


def _parts(value: Any) -> tuple[Any, ...]:
    """An object's class and all its state. It raises for one that will not tell."""
    kind = type(value)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType):
        return value.__name__, value.__self__
    if isinstance(value, staticmethod | classmethod):
        return kind, value.__func__
    if isinstance(value, property):
        return kind, value.fget, value.fset, value.fdel
    if isinstance(value, cached_property):
        return kind, value.func
    if isinstance(value, MemberDescriptorType | GetSetDescriptorType):
        return (value.__name__,)
    state = [
        (name, each)
        for name, each in sorted(getattr(value, "__dict__", {}).items())
        if not isinstance(getattr(kind, name, None), cached_property)
        and not (isinstance(value, enum.Enum) and _BOOKKEEPING.fullmatch(name))
    ]
    if isinstance(value, enum.Enum):
        return kind, value.name, value.value, *state
    # A class of Python's own says what it holds as it does to pickle. Others may leave things out.
    bases = [base for base in kind.__mro__ if base.__module__ not in ("abc", "typing")][:-1]
    if not any(is_library(base.__module__) or base.__flags__ & _IMMUTABLE_TYPE for base in bases):
        slots = [n for b in bases for n, v in vars(b).items() if type(v) is MemberDescriptorType]
        return kind, *state, *((name, getattr(value, name, None)) for name in slots)
    pickler = copyreg.dispatch_table.get(kind)
    parts = pickler(value) if pickler else value.__reduce_ex__(4)
    if isinstance(parts, str):  # known by its name alone
        if not is_library(getattr(value, "__module__", kind.__module__)):
            raise TypeError(parts)
        return kind, parts
    items = (tuple(each or ()) for each in parts[3:5])
    return kind, *parts[:3], *items, *(() if is_library(kind.__module__) else state)


def identify(function: Any, bindings: Bindings) -> Identity:
    """Hash a function: a user's once in each request, and a built-in one once in each process."""
    is_ours = all(
        is_built_in(each) and not each.__closure__ for each in (function, *bindings.values())
    )
    known = _ours if is_ours else _users
    key = (function, *bindings.items())
    if (found := known.get(key)) is None:
        found = known[key] = _Hasher(bindings).identity_of(function)
    return found


def fingerprint(function: Any, bindings: Bindings) -> str:
    return identify(function, bindings).digest
