"""Finds the studies. The study NAME is the function NAME in the file NAME/study.py."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

STUDY_NAMES = [
    each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.ispkg
]


def study_help(name: str) -> str:
    """Return the help of a study's command, without importing the study."""
    return import_module(f"{__package__}.{name}").__doc__ or ""


def module_of(name: str) -> str:
    """Return the name of the module that holds a study's function."""
    return f"{__package__}.{name}.study"


def find_study(name: str) -> Callable[..., Any]:
    """Import a study, and return its public function."""
    function: Callable[..., Any] = getattr(import_module(module_of(name)), name)
    return function
