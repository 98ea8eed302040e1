"""Data that a parameter holds, such as weights. It is never compiled in, and travels as bytes."""

import hashlib
import io
import os
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import located
from meeplesim._src.sim.basics.spelling import parse_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.records import Array, Record
from meeplesim._src.sim.parts.references import refer, reference

LARGEST = 64 << 20
UNNAMED = "@"


@dataclass(frozen=True)
class Attachment:
    content: bytes = field(repr=False)
    name: str = ""
    """What the user called it, usually a path. Data that was made in Python has none."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:32]

    def __str__(self) -> str:
        return self.name or UNNAMED + self.digest[:10]


_kept: ContextVar[Mapping[str, Callable[[], bytes]]] = ContextVar("kept")


@contextmanager
def supplying(kept: Mapping[str, Callable[[], bytes]]) -> Iterator[None]:
    """Let these names find a stored run's own copies, wherever the files have gone since."""
    before = _kept.set(kept)
    try:
        yield
    finally:
        _kept.reset(before)


def read_attachment(path: str | os.PathLike[str]) -> Attachment:
    name = os.fspath(path)
    if name in (kept := _kept.get({})):
        return Attachment(kept[name](), "" if name.startswith(UNNAMED) else name)
    try:
        if (place := Path(located(name))).exists() and not place.is_file():
            raise InputError(f"cannot read {name}: it is not a file")
        with place.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(content) > LARGEST:
        raise InputError(f"{name} is too large: the limit is {LARGEST >> 20} MB")
    return Attachment(content, name)


def as_npy(array: Array) -> bytes:
    written = io.BytesIO()
    np.lib.format.write_array(written, array, version=(1, 0), allow_pickle=False)
    return written.getvalue()


def from_npy(content: bytes) -> Array:
    """Unlike `np.load`, it never sets aside the memory that a damaged header asks for."""
    file, npy = io.BytesIO(content), np.lib.format
    is_short = npy.read_magic(file) == (1, 0)
    try:
        header = npy.read_array_header_1_0(file) if is_short else npy.read_array_header_2_0(file)
    except Exception as error:  # it parses Python, and fails in all the ways that a parser can
        raise ValueError("the header is damaged") from error
    shape, by_columns, kind = header
    numbers = np.frombuffer(file.read(), kind)  # which refuses pickled objects
    return numbers.reshape(shape, order="F" if by_columns else "C").copy()


@dataclass(frozen=True)
class Attached(Option):
    """A strategy's parameter whose value is an `Attachment`."""

    def pack(self, into: Record, name: str, value: Any) -> None:
        """`Player` calls `attach` instead, since it must keep the memory alive."""

    @abstractmethod
    def attach(self, into: Record, name: str, value: Attachment | None, rules: Rules) -> object:
        """Fill the field in. Returns the owner of the memory that it then refers to."""

    def usual(self, game: Game, values: Mapping[str, Any]) -> Attachment | None:
        """A default that depends on the game."""
        return None

    def unsuited_to(self, value: Attachment, rules: Rules) -> list[str]:
        """In what these rules differ from those that the data was made for."""
        return []


@lru_cache(32)
def _numbers(value: Attachment) -> Array:
    return from_npy(value.content).astype(np.float64)


@dataclass(frozen=True)
class NumberArray(Attached):
    """A strategy's parameter that is an array of any size, such as a table of values.

    It takes a numpy array, a list, or the path of a `.npy` file. The strategy reads it as
    `array_in(view.params.NAME)`, as floats. Other numbers or sizes do not recompile the strategy.
    """

    dimensions: int = 1

    def accepts(self) -> str:
        return f"a .npy file, an array or a list of numbers, in {self.dimensions} dimension" + (
            "s" if self.dimensions > 1 else ""
        )

    def default_text(self) -> str:
        return "none" if self.default is None else str(self.default_for({}))

    def may_default_to(self, value: Any) -> bool:
        """It is checked when it is first used, since it may name a file."""
        return True

    def default_for(self, earlier: Mapping[str, Any]) -> Attachment | None:
        return None if self.default is None else self.validated("the default", self.default)

    def fields(self, name: str) -> dict[str, Any]:
        return {name: reference(np.float64, self.dimensions)}

    def validated(self, name: str, value: Any) -> Attachment:
        is_text = isinstance(value, str)
        is_typed_out = is_text and value.lstrip("[ +-.")[:1].isdigit() and ".npy" not in value
        if isinstance(value, str | os.PathLike) and not is_typed_out:
            value = read_attachment(value)
        try:
            if not isinstance(value, Attachment):
                array = np.atleast_1d(parse_value(value) if is_text else value)
                value = Attachment(as_npy(array), value if is_text else "")
            array = from_npy(value.content)
        except ValueError:
            shown = value if is_text or isinstance(value, Attachment) else type(value).__name__
            raise InputError(f"{name} must be {self.accepts()}, which {shown} is not") from None
        if array.ndim != self.dimensions or array.dtype.kind not in "biuf":
            found = f"{array.dtype} in the shape {array.shape}"
            raise InputError(f"{name} must be {self.accepts()}, but {value} holds {found}")
        if np.isnan(array).any():
            raise InputError(f"{name}: {value} holds a NaN")
        return value  # type: ignore[no-any-return]

    def attach(self, into: Record, name: str, value: Attachment | None, rules: Rules) -> object:
        if value is None:
            raise InputError(f"the parameter {name} has no default; give it {self.accepts()}")
        refer(into[name], numbers := _numbers(value))
        return numbers

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> Any: ...
