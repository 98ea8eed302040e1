"""Writes a command line that a person can paste."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from meeplesim._src.sim.basics.spelling import format_value

_FLAGS = {"strategies": "-s", "variants": "--variant", "metrics": "--metric", "targets": "--target"}
_FLAGS |= {"kinds": "--kind", "fields": "--field", "sources": "--source"}


def flag_for(argument: str) -> str:
    """The command line's flag for an argument of a function."""
    return _FLAGS.get(argument, f"--{argument.replace('_', '-')}")


def quoted(word: str) -> str:
    """One word, as this system's shell needs it. cmd.exe knows only double quotes."""
    if os.name != "nt":
        return shlex.quote(word)
    text = subprocess.list2cmdline([word])
    return f'"{text}"' if text == word and re.search(r"[<>|&^()]", word) else text


def _words(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={format_value(item)}" for name, item in value.items()]
    return [format_value(item) for item in (value if isinstance(value, list | tuple) else [value])]


def command_line(command: str, arguments: Mapping[str, Any], positional: Sequence[str] = ()) -> str:
    """The command for a function's arguments. Those that are None, False or empty are left out."""
    first = [word for name in positional for word in _words(arguments[name])]
    # A word that starts with a dash would be taken for a flag, unless it follows `--`.
    last = ["--", *first] if any(word.startswith("-") for word in first) else []
    words = ["meeplesim", command, *([] if last else first)]
    for name, value in arguments.items():
        flag = flag_for(name)
        if value is True:
            words.append(flag)
        elif name not in positional and value is not None and value is not False:
            words += [word for item in _words(value) for word in (flag, item)]
    words += last
    return " ".join(map(quoted, words))
