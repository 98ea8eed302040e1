"""Says in a line or two why users' code cannot be compiled, or where it failed."""

import dis
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from textwrap import shorten
from types import FrameType
from typing import Any

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.compiler.reach import Bindings, codes, is_built_in, is_users_module

OUR_WORDS = "meeplesim says: "
"""Marks a cause in numba's message that can be shown as it is."""
_UNSEEDED = ("random", "numpy.random", "secrets")
_RECORD = re.compile(r"Record\((?:(?!Record\().)*?;\d+;(?:True|False)\)")
_USUAL_ADVICE = "write it with numbers, arrays and loops"
_NO_GROWING = (
    "a dictionary cannot grow in compiled code; count in a list with a place for each thing, as in "
    "counts = [0] * len(state.cards), or in a field such as Count().per(cards)"
)
_IN_OUR_WORDS = {
    r"DictType\[undefined|imprecise type: Dict|'(?:defaultdict|Counter)'": _NO_GROWING,
    r">>> [gs]etitem\(\w*array\(.*OptionalType": (
        "this index may be None; start its variable at -1, and test for that"
    ),
    r">>> setitem\((?:Pile|Seen)": "a pile cannot be assigned to; it changes by draw and move",
    r"Untyped global name '(\w+)'|NameError: name '(\w+)' is not": (
        rf"\1\2 is not defined, or has no compiled form; {_USUAL_ADVICE}"
    ),
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": (
        rf"\2.\1 does not exist, or has no compiled form; {_USUAL_ADVICE}"
    ),
    r"Unknown attribute '(\w+)' of type (?!View|Module|UniTuple|Tuple|Function)([A-Z]\w*)\(": (
        r"a \2 that is made in compiled code has only its fields, and \1 is none; write a method "
        "or a property as a function"
    ),
    r">>> getitem\(Tuple\(|Invalid use of getiter with parameters \(Tuple\(": (
        "a tuple of mixed kinds takes only written-out indexes; make it a list, or of one kind"
    ),
    r"(?:resolve setattr|>>> setitem\().*[=,] constant (\w+)": (
        r"a field holds numbers, not a \1; store its place in a list, or use an IntEnum"
    ),
    r"Cannot unify (.+?) and (.+?) for '": (
        r"this is \1 or else \2, but a variable holds one kind of value; use two"
    ),
    "Can't unify return type|No conversion from .*return_value": (
        "a function returns one kind of value on every path"
    ),
    r"Cannot cast (?:unicode_type|[^\d\s].*?) to u?int\d+: (?:i8\* null|.*unicode)": (
        "this text is not the label of anything that can be stored here; check its spelling"
    ),
    r"imprecise type: (?:list|set)": "an empty list needs an item, to tell its kind",
    r"opcode \(IMPORT_\w+\)": "import at the top of the file, not inside a function",
    r"opcode \(STORE_GLOBAL\)": "keep what changes in the state or in view.memory, not in a global",
    r"opcode \((?:MAP|SET)_ADD\)": "write a loop in place of the comprehension",
    "yield in a closure": (
        "a generator cannot use :=, and needs its source file as it was when it ran; write a "
        "loop, or load the file again"
    ),
    "re-entrant|runaway recursion": (
        "a function that calls itself must do so by name, and also return without doing so"
    ),
}
"""By the pattern of numba's message."""
_KINDS_OF_VALUE = {
    r"\w*array\(\w+, (?:\([\d, ]*\)|\dd, \w)\)": "array",
    r"\bu?int\d+\b": "whole number",
    r"\bfloat\d+\b": "fraction",
    r"\bunicode_type\b": "text",
    r"\b(?:PileInPlay|SeenPile|RecordedPile|OwnHand)\b": "pile",
    r"\b(?:state|view)_[0-9a-f]{16}\b": "state",
    r"\bOptionalType\((.*?)\)": r"\1 or None",
    r"<iv=\w+>": "",
}
"""By the pattern of numba's name."""


def place(file: str, line: int) -> str:
    """A line of users' code, with its text."""
    return f"{file}, line {line}: {linecache.getline(file, line).strip()}".rstrip(": ")


def _module_of(frame: FrameType) -> str | None:
    """A frame that compiled code adds to a traceback has a file, but no globals."""
    file = frame.f_code.co_filename
    owners = (n for n, m in sys.modules.copy().items() if getattr(m, "__file__", 0) == file)
    # Cached code names the folder of whichever installation compiled it.
    as_ours = ".".join(["meeplesim._src", *PurePath(file).with_suffix("").parts[-3:]])
    elsewhere = as_ours if as_ours in sys.modules else None
    return frame.f_globals.get("__name__") or next(owners, elsewhere)


def users_lines(error: BaseException) -> list[str]:
    """The lines of users' code in an exception's traceback, the innermost last."""
    return [
        place(frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_users_module(_module_of(frame))
    ]


def what_was_raised(error: BaseException) -> str:
    """Describe an exception by its type, its message and the innermost line of users' code."""
    lines = users_lines(error)
    return f"{type(error).__name__}: {error}".rstrip(": ") + (f" ({lines[-1]})" if lines else "")


def _origin(value: Any) -> str:
    """The module that a value is, or comes from."""
    owner = getattr(value, "__self__", None)
    if owner is not None and not isinstance(owner, type(re)):
        return type(owner).__module__
    if isinstance(value, type(re)):
        return value.__name__
    return getattr(value, "__module__", None) or type(value).__module__


def _lines_naming(name: str, functions: list[Any]) -> Iterator[str]:
    for code in (code for each in functions for code in codes(each.__code__)):
        for step in dis.get_instructions(code):
            if step.argval == name and step.positions:
                yield place(code.co_filename, step.positions.lineno or 0)


def refuse_unseeded_chance(function: Any, bindings: Bindings, subject: str) -> None:
    instead = (
        "shuffle, shuffle_deck or derive from meeplesim, with a key derived from state.key"
        if subject.startswith("game")
        else "random_below, random_fraction or random_move from meeplesim"
    )
    for each, values in identify(function, bindings).functions.items():
        for path, value in () if is_built_in(each) else values.items():
            origin = _origin(value)
            if any(f"{origin}.".startswith(f"{module}.") for module in _UNSEEDED):
                where = next(_lines_naming(path[-1], [each]), f"in {each.__name__}()")
                raise InputError(
                    f"{subject} uses {'.'.join(path)}, which ignores the seed; "
                    f"use {instead} ({where})"
                )


def _with_plain_kinds(message: str) -> str:
    for pattern, words in _KINDS_OF_VALUE.items():
        message = re.sub(pattern, words, message)
    return message


def _cause(message: str) -> str:
    """The first cause in numba's nested message, in our words where we have them."""
    if own := re.search(f"(?:{OUR_WORDS}|(?=a strategy must return ))(.*)", message):
        return own[1]
    while (shorter := _RECORD.sub("record", message)) != message:
        message = shorter
    if text := re.search(r">>> [gs]etitem\(\w*array\(.*?Literal\[str\]\((.*?)\)", message):
        return f'an index is a number; write AXIS["{text[1]}"], with your axis or Game.cards'
    message = re.sub(r"Literal\[\w+\]\((.*?)\)|(?:readonly|unaligned) ", r"\1", message)
    for pattern, words in _IN_OUR_WORDS.items():
        if found := re.search(pattern, message):
            return _with_plain_kinds(found.expand(words))
    lines = [line.strip() for line in message.splitlines()]
    cause = next((line for line in lines if line and not line.startswith("Failed in")), "")
    if cause.endswith("signature:"):
        cause = "no compiled form of " + next(x for x in lines if x.startswith(">>>"))[4:]
    cause = shorten(cause.partition(". Raised from")[0].rstrip("."), 200, placeholder=" ...")
    if cause.startswith("- Resolution failure"):
        cause = "this call has no compiled form"
    return f"{_with_plain_kinds(cause)}; {_USUAL_ADVICE}"


def _summary(message: str, functions: list[Any]) -> str:
    """The cause, and the innermost line of users' code."""
    message = re.sub(r"\x1b\[[\d;]*m", "", message)
    for match in re.finditer(
        r'File "(.+?)", line (\d+)|(?:at|from) (.+?) \((\d+)\)$', message, re.M
    ):
        file, line = match[1] or match[3], int(match[2] or match[4])
        for users_file in (each.__code__.co_filename for each in functions):
            if users_file.endswith(file.lstrip("./\\")):
                return f"{_cause(message)} ({place(users_file, line)})"
    missing = re.search(r"name '(\w+)'", message)
    lines = _lines_naming(missing[1], functions) if missing else ()
    return _cause(message) + next((f" ({line})" for line in lines), "")


def _missing_field(error: KeyError, functions: list[Any]) -> str:
    """numba raises a bare KeyError for a field that a record does not have."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    name, fields = str(error.args[0]), getattr(frame.f_locals.get("self"), "fields", ())
    lines = _lines_naming(name, functions)
    problem = str(unknown("field", name, [each for each in fields if each != "_unused"]))
    problem = next(filter(None, getattr(error, "__notes__", ())), problem)
    return next((f"{problem} ({line})" for line in lines), problem)


@contextmanager
def explained(function: Any, bindings: Bindings, subject: str, advice: str = "") -> Iterator[None]:
    """Turn a failure to compile users' code into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        users = identify(function, bindings).users
        if not users:
            raise
        if isinstance(error, KeyError):
            reason, advice = _missing_field(error, users), ""
        else:
            reason = _summary(str(error), users)
        raise InputError(f"{subject} cannot be compiled: {reason}{advice}") from None
