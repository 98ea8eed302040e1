"""Marks the few functions that are compiled from hand-written machine instructions."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def primitive(function: Function) -> Function:
    """Mark a function whose compiled form is its namesake in `sim.compiler.intrinsics`."""
    function.__dict__["is_primitive"] = True
    return function


def is_primitive(function: object) -> bool:
    return getattr(function, "is_primitive", False) is True
