"""Turns plain Python functions into cached machine code.

Games and strategies are written without decorators. `sim.compiler.machine_code.compiled` follows
the names that a function reads, compiles all that it reaches with numba, and keys the cache on
exactly that code. Importing this package does not import numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def primitive(function: Function) -> Function:
    """Mark a function whose compiled form is its namesake in `sim.compiler.intrinsics`."""
    function.__dict__["is_primitive"] = True
    return function


def is_primitive(function: object) -> bool:
    return getattr(function, "is_primitive", False) is True
