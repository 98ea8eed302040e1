"""Marks the few functions that are compiled from hand-written machine instructions."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


overruled: ContextVar[Callable[[Any], Any]] = ContextVar("overruled", default=lambda body: body)
"""Gives what plain Python runs in place of the body of a function that is compiled apart."""


def primitive(function: Function) -> Function:
    """Mark a function whose compiled form is its namesake in `sim.compiler.intrinsics`."""
    function.__dict__["is_primitive"] = True
    return function


def is_primitive(function: object) -> bool:
    return getattr(function, "is_primitive", False) is True
