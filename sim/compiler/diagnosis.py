"""Says in a line or two why users' code cannot be compiled, or where it failed."""

import dis
import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sim.basics.errors import InputError, unknown
from sim.compiler.identity import identify
from sim.compiler.reach import Bindings, is_built_in, is_users_module

_UNSEEDED = ("random", "numpy.random", "secrets")


def place(file: str, line: int) -> str:
    """A line of users' code, with its text."""
    return f"{file}, line {line}: {linecache.getline(file, line).strip()}".rstrip(": ")


def what_was_raised(error: BaseException) -> str:
    """Its kind, its message, and the innermost line of users' code that it came through."""
    lines = [
        place(frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_users_module(frame.f_globals.get("__name__"))
    ]
    return f"{type(error).__name__}: {error}".rstrip(": ") + (f" ({lines[-1]})" if lines else "")


def _origin(value: Any) -> str:
    """The module that a value is, or comes from."""
    owner = getattr(value, "__self__", None)
    if owner is not None and not isinstance(owner, type(re)):
        return type(owner).__module__
    if isinstance(value, type(re)):
        return value.__name__
    return getattr(value, "__module__", None) or type(value).__module__


def refuse_unseeded_chance(function: Any, bindings: Bindings, subject: str) -> None:
    for each, values in identify(function, bindings).functions.items():
        for path, value in () if is_built_in(each) else values.items():
            origin = _origin(value)
            if any(f"{origin}.".startswith(f"{module}.") for module in _UNSEEDED):
                raise InputError(
                    f"{subject} uses {'.'.join(path)} in {each.__name__}(), which ignores the "
                    "seed; use random_below, random_fraction or random_move from meeplesim"
                )


def _summary(message: str, users_files: set[str]) -> str:
    """The first cause in numba's nested message, and the innermost line of users' code."""
    message = re.sub(r"\x1b\[[\d;]*m", "", message)
    lines = [line.strip() for line in message.splitlines()]
    cause = next((line for line in lines if line and not line.startswith("Failed in")), "")
    if own := re.search("a strategy must return .*", message):
        cause = own[0]
    elif cause.endswith("signature:"):
        cause = "no compiled form of " + next(x for x in lines if x.startswith(">>>"))[4:]
    cause = re.sub(r"Record\(.*\)", "record", cause).partition(". Raised from")[0][:160].rstrip(".")
    for match in re.finditer(
        r'File "(.+?)", line (\d+)|(?:at|from) (.+?) \((\d+)\)$', message, re.M
    ):
        file, line = match[1] or match[3], int(match[2] or match[4])
        for users_file in users_files:
            if users_file.endswith(file.lstrip("./\\")):
                return f"{cause} ({place(users_file, line)})"
    return cause


def _missing_field(error: KeyError, functions: list[Any]) -> str:
    """numba raises a bare KeyError for a field that a record does not have."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    name, fields = str(error.args[0]), getattr(frame.f_locals.get("self"), "fields", ())
    lines = (
        place(each.__code__.co_filename, step.positions.lineno or 0)
        for each in functions
        for step in dis.get_instructions(each)
        if step.argval == name and step.positions
    )
    problem = str(unknown("field", name, [each for each in fields if each != "_unused"]))
    return next((f"{problem} ({line})" for line in lines), problem)


@contextmanager
def explained(function: Any, bindings: Bindings, subject: str, advice: str = "") -> Iterator[None]:
    """Turn a failure to compile users' code into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        users = [each for each in identify(function, bindings).functions if not is_built_in(each)]
        if not users:
            raise
        if isinstance(error, KeyError):
            reason, advice = _missing_field(error, users), ""
        else:
            reason = _summary(str(error), {each.__code__.co_filename for each in users})
        raise InputError(f"{subject} cannot be compiled: {reason}{advice}") from None
