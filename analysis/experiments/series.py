"""Runs experiments one after another, and plays only the games that their folder lacks.

Each study is resumed in its own stored run. That run knows whether its rules, its players or their
code have changed, and refuses if so; it is then set aside, and the study played anew.
"""

import io
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stderr, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from meeplesim._src.analysis.conduct.plan import Interrupted, Plan, declaration_of
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.experiments.index import INDEX, Index, folder_name, read_index
from meeplesim._src.analysis.experiments.result import Experiments
from meeplesim._src.analysis.output.result import writable_folder
from meeplesim._src.analysis.request.declarations import PathLike
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import locked, writable_file
from meeplesim._src.sim.play.jobs import SetbackError
from meeplesim._src.sim.storage.manifest import FILE, as_json
from meeplesim._src.sim.storage.reading import StoredRun
from meeplesim._src.sim.storage.writing import LOCK, Store

Whole = TypeVar("Whole", bound=Experiments)

REPORT, REPLACED = "report.html", ".replaced"
_LEFT_TO_THE_STORE = ("games", "metrics")
"""More games extend a run, and other built-in metrics are read from the same rows."""


@dataclass(frozen=True)
class Experiment:
    """One named entry of a list: a study's function, and the arguments for it."""

    name: str
    study: Callable[..., Study]
    arguments: dict[str, Any]
    is_optional: bool = False
    """Whether the list goes on without it, if it is refused or fails."""

    def perform(self, **more: Any) -> Study:
        return self.study(**self.arguments, **more)

    def checked_arguments(self) -> dict[str, Any]:
        """Make the study's plan, and return the arguments that its run would store."""
        try:
            with redirect_stderr(io.StringIO()):  # any warning comes again when it is performed
                plan = declaration_of(self.study).plan(**self.arguments)
        finally:
            notices.warn_once.cache_clear()
        assert isinstance(plan, Plan)  # two stored runs are not compared with a seed
        return dict(plan.arguments)


def earlier_index(out: PathLike | None) -> Index | None:
    """Return the index of an earlier call with this folder. Refuse a folder with other contents."""
    if out is None:
        return None
    if not str(out):
        raise InputError("--out needs the name of a folder")
    folder = Path(out).expanduser()
    index = read_index(folder)
    if index is None and folder.is_dir() and {each.name for each in folder.iterdir()} - {LOCK}:
        raise InputError(f"{folder} is not empty, and has no {INDEX}; give --out a new folder")
    return index


def _difference(stored: StoredRun, study: str, arguments: dict[str, Any]) -> str | None:
    if stored.study.command != study:
        return f"it was a run of {stored.study.command}"
    before = stored.study.arguments
    now = json.loads(as_json(arguments))
    names = [n for n in now if n in before and n not in _LEFT_TO_THE_STORE and before[n] != now[n]]
    return f"its {names[0].replace('_', ' ')} changed" if names else None


def _set_aside(folder: Path) -> None:
    """Move an outdated run into `.replaced`, or delete it if it has no games."""
    try:
        is_empty = False
        with suppress(InputError):
            is_empty = not any(job.deals_stored for job in StoredRun(folder).jobs)
        aside = folder.parent / REPLACED / folder.name
        shutil.rmtree(folder if is_empty else aside, ignore_errors=not is_empty)
        if not is_empty:
            aside.parent.mkdir(exist_ok=True)
            folder.rename(aside)
    except OSError as error:
        raise SetbackError(f"cannot set {folder} aside: {error.strerror}") from error


class Series:
    def __init__(
        self, index: Index, out: PathLike | None, workers: int | None, scheduler: Any
    ) -> None:
        self.index, self._out = index, out
        self.folder = None if out is None else Path(out).expanduser().absolute()
        self._resources = {"workers": workers, "scheduler": scheduler}
        self.results: dict[str, Study] = {}
        self.played: list[str] = []
        """The names of the experiments that needed new games."""

    def _resumed(
        self, experiment: Experiment, folder: Path, arguments: dict[str, Any]
    ) -> Study | str:
        """Resume the experiment's stored run. If that run does not fit, return the reason."""
        try:
            StoredRun(folder)
        except InputError as error:
            return str(error)
        with closing(Store(folder, resume=True)) as store:
            if difference := _difference(store.before, experiment.study.__name__, arguments):
                return difference
            try:
                result = experiment.perform(out=store, **self._resources)
            except InputError as refusal:
                return str(refusal)
        self.played += [experiment.name] if store.has_advanced else []
        return result

    def _result(self, experiment: Experiment) -> Study:
        arguments = experiment.checked_arguments()
        folder = None
        if self.folder is not None:
            folder = self.folder / folder_name(experiment.name)
            self.index.save(self.folder)
        if folder is not None and (folder / FILE).exists():
            if not isinstance(found := self._resumed(experiment, folder, arguments), str):
                return found
            notices.say(f"It is played anew: {found}.")
            _set_aside(folder)
        self.played.append(experiment.name)
        return experiment.perform(out=folder, **self._resources)

    def conduct(self, experiments: Sequence[Experiment]) -> None:
        for experiment in experiments:
            name = experiment.name
            notices.say(f"{name} ({experiment.study.__name__}) ...")
            self.index.studies.append(name)
            try:
                self.results[name] = self._result(experiment)
            except (KeyboardInterrupt, InputError, RunError) as stop:
                is_ours = not isinstance(stop, KeyboardInterrupt | SetbackError)
                if experiment.is_optional and is_ours:
                    self.index.left_out[self.index.studies.pop()] = str(stop)
                    continue
                if (so_far := getattr(stop, "result", None)) is not None:
                    self.results[name] = so_far
                if not isinstance(stop, KeyboardInterrupt):
                    stop.args = (f"{name}: {stop}",)
                raise

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self._out is None:
            yield
            return
        lock = locked(writable_folder(self._out, "the experiments") / LOCK, self._out)
        try:
            yield
        finally:
            lock.release()

    def finish(
        self, kind: type[Whole], conduct: Callable[[], None], report: PathLike | None
    ) -> Whole:
        """Call `conduct`, and write the report even if it fails or is interrupted."""
        with self._locked():
            pages = [] if report is None else [writable_file(report, "the report")]
            pages += [self.folder / REPORT] if self.folder else []
            try:
                conduct()
                self.index.partial = False
            except (KeyboardInterrupt, RunError) as stop:
                so_far = self._written(kind, pages) if self.results else None
                if isinstance(stop, RunError):
                    stop.result = so_far
                    raise
                if self.folder is None:
                    advice = "; nothing was stored. With --out DIR, it can be resumed."
                else:
                    advice = f". To carry on: {self.index.command_line}"
                raise Interrupted(so_far, f"Interrupted{advice}") from None
            return self._written(kind, pages)

    def _written(self, kind: type[Whole], pages: Sequence[Path]) -> Whole:
        result = kind(self.index, self.results, self.played)
        if self.folder is not None:
            self.index.save(self.folder)
        for page in pages:
            result.save_report(page)
        if self._out is not None:
            notices.say(f"Wrote {Path(self._out) / REPORT}")
        return result
