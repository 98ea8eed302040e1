"""The two ways in which a request fails."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """The request was wrong, and the message says why. The command line exits with 2."""


class RunError(RuntimeError):
    """A run could not be finished, and the message says why. The command line exits with 1."""

    result: Any = None
    """The results so far, if there are any."""


def unknown(kind: str, name: str, known: Iterable[str], where: str = "") -> InputError:
    """The error for a mistyped name: it offers the nearest one, or else all of them."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.6)
    if nearest:
        hint = f"did you mean {nearest[0]!r}?"
    else:
        hint = f"choose from {', '.join(names)}" if names else "there are none"
    return InputError(f"unknown {kind} {name!r}{' ' if where else ''}{where}; {hint}")


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f'{feature} needs an extra; in meeplesim\'s folder, run: pip install ".[{extra}]"'
    )
