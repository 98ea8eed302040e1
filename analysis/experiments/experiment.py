"""One entry of a list: a study, and the arguments for its function."""

import inspect
import io
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from meeplesim._src.analysis.conduct.conductor import StudyArguments, planned
from meeplesim._src.analysis.conduct.run import Run
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.sim.basics import notices


def study_function(command: str) -> Callable[..., Study]:
    function: Callable[..., Study] = getattr(
        import_module(f"meeplesim._src.analysis.studies.{command}.study"), command
    )
    return function


def defaults_of(command: str) -> dict[str, Any]:
    """Every argument that the study takes. One that it needs has `inspect.Parameter.empty`."""
    parameters = inspect.signature(study_function(command)).parameters.values()
    own = {p.name: p.default for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    common = StudyArguments.__annotations__.items()
    return {name: False if kind is bool else None for name, kind in common} | own


@dataclass(frozen=True)
class Experiment:
    name: str
    study: str
    arguments: dict[str, Any]
    is_optional: bool = False
    """Whether the list goes on without it, if it is refused or fails."""

    def perform(self, **more: Any) -> Study:
        return study_function(self.study)(**self.arguments, **more)

    def planned(self) -> Run:
        """Checks all its arguments. What it has to say, it says when it is performed."""
        try:
            with redirect_stderr(io.StringIO()):
                return planned(self.perform)
        finally:
            notices.warn_once.cache_clear()
