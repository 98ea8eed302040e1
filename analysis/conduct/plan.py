"""Declares a study, and carries out its plan.

A study is one function, marked with `@study`. It checks its arguments and returns a `Plan`,
without playing anything. Its signature and docstring also give the command's flags, the keys of an
experiment file, the arguments that a stored run keeps, and its row in the reference.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass, field, fields, replace
from functools import wraps
from typing import Annotated, Any, Generic, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

from meeplesim._src.analysis.conduct.failure import failure_report
from meeplesim._src.analysis.conduct.study import Run, Study
from meeplesim._src.analysis.conduct.upgrade import RETIRED_PURPOSES, upgraded
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.request.arguments import StudyRequest, refuse_unknown
from meeplesim._src.analysis.request.declarations import (
    SHARED,
    Argument,
    Form,
    add_shared_help,
    arguments_of,
)
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.jobs import Job, Outcome, Purpose, SetbackError, Tag
from meeplesim._src.sim.run.cluster import Cluster
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.sim.storage.manifest import FILE, StoredStudy
from meeplesim._src.sim.storage.reading import StoredChunks, StoredRun, resume_command
from meeplesim._src.sim.storage.writing import Store

Parameters = ParamSpec("Parameters")
AnyStudy = TypeVar("AnyStudy", bound=Study)
Parsed = TypeVar("Parsed")

_WHY_NOT_TAKEN = {
    "fixed_seats": "always rotates the seats, so leave out --fixed-seats",
    "strategies": "seats only the players that its own arguments name, so leave out -s",
}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a study. `result` holds the results so far, if there are any."""

    def __init__(self, result: Result | None, message: str = "Interrupted.") -> None:
        super().__init__(message)
        self.result: Any = result


@dataclass(frozen=True)
class Plan(Generic[AnyStudy]):
    """What a study will play. `Plan[Duel]` is a plan whose result is a `Duel`.

    The same arguments must always lead to the same jobs, because `resume` makes the plan again.
    """

    request: StudyRequest
    play: Sequence[Job[Any]] | Callable[[Runner], object]
    """The jobs, or a function that runs them if later jobs depend on earlier results."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The checked values of arguments, as plain data. Any other argument is stored as given."""
    notes: Any = None
    """A dataclass with whatever else the result needs. `play` may add to it as it goes."""
    count_games: Callable[[], int] | None = None
    """Returns the value of `games`, for a study that must play trial games to choose it."""
    finish: Callable[[AnyStudy], None] | None = None
    """Called with the result of a complete run, for example to save a file."""


def parsed(kind: type[Parsed], data: Any) -> Parsed:
    """Convert stored data to this type. Raises `ValueError` if it does not fit."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python(data)


def _stored_value(argument: Argument, stored: Mapping[str, Any]) -> Any:
    form = argument.form
    value = stored.get(argument.name, form.stored() if form.is_repeated else argument.default)
    is_optional = argument.default is None and not (argument.is_required or form.is_repeated)
    return None if value is None and is_optional else parsed(form.stored, value)


class Declaration:
    """A study, as the command line, experiment files and stored runs use it."""

    def __init__(self, make_plan: Callable[..., Any], without: Sequence[str]) -> None:
        self._make_plan = make_plan
        self.name = make_plan.__name__
        self.without = without
        self.arguments = arguments_of(make_plan)
        self.own_arguments = [each for each in self.arguments[1:] if each.name not in SHARED]
        self.signature = inspect.signature(make_plan)
        # The annotation is either `Plan[Result]` or `Plan[Result] | Result`.
        self.result_type: type[Study] = get_args(self.signature.return_annotation)[-1]
        for each in self.own_arguments:
            if each.form == Form() or not each.help:
                raise TypeError(f"{self.name}'s {each.name} needs a Form, and a line under Args")

    def plan(self, *positional: Any, **named: Any) -> Plan[Any] | Study:
        """Check the arguments and return the plan. Nothing is compiled or played."""
        refuse_unknown(named, [each.name for each in self.arguments])
        for name in self.without:
            if named.get(name):
                raise InputError(f"{self.name} {_WHY_NOT_TAKEN[name]}")
        plan: Plan[Any] | Study = self._make_plan(*positional, **named)
        if isinstance(plan, Study):
            return plan
        given = self.signature.bind(*positional, **named).arguments
        arguments = plan.request.arguments() | {"games": plan.request.games}
        for each in self.own_arguments:
            value = given.get(each.name, each.default)
            if each.form.stored is not None:
                arguments[each.name] = bool(value) if each.form.stored is bool else value
        return replace(plan, arguments=arguments | dict(plan.arguments))

    def perform(self, *positional: Any, **named: Any) -> Study:
        """Make the plan, play it, and return the result."""
        with ExitStack() as held:
            out = named.get("out")
            # The folder is made first, so that the report and any saved file can go into it.
            if out is not None and not isinstance(out, Store):
                named["out"] = held.enter_context(closing(Store(out)))
            plan = self.plan(*positional, **named)
            if isinstance(plan, Study):
                return plan
            return _Performance(self, plan, named.get("out")).result()

    def run_of(self, record: StoredStudy, notes: Any, outcomes: list[Outcome[Any]]) -> Run:
        positional = [each.name for each in self.arguments if each.is_positional]
        return Run(**vars(record) | {"notes": notes}, positional=positional, outcomes=outcomes)

    def _purpose(self, tag: Tag) -> Purpose[Any]:
        kinds: list[type[Purpose[Any]]] = [*self.result_type._purposes, *RETIRED_PURPOSES]
        for kind in kinds:
            names = {*kind.mark, *(each.name for each in fields(kind))}
            if kind.mark.items() <= tag.items() and tag.keys() <= names:
                return parsed(kind, tag)
        raise ValueError(f"no job of this study has the tag {tag}")

    def open(self, stored: StoredRun) -> Run:
        """Return a stored run of this study. Its outcomes are empty until their rows are read."""
        record = upgraded(stored.study)
        notes_type = get_type_hints(self.result_type)["_notes"]
        declared = [self.arguments[0], *SHARED.values(), *self.own_arguments]
        try:
            arguments = {
                each.name: _stored_value(each, record.arguments)
                for each in declared
                if each.form.stored is not None
            }
            notes = None if notes_type is object else parsed(notes_type, record.notes)
            outcomes = [
                Outcome(self._purpose(job.tag), job.setups, rows=StoredChunks(stored.folder, job))
                for job in stored.jobs
            ]
        except ValueError as error:
            raise InputError(
                f"{stored.name / FILE} is damaged, or a later release wrote it: an entry is "
                f"missing, or is impossible for {self.name}"
            ) from error
        return self.run_of(replace(record, arguments=arguments), notes, outcomes)


class _Performance:
    """Plays one plan, on threads or on a cluster, and stores it if `out` was given."""

    def __init__(self, declaration: Declaration, plan: Plan[Any], store: Store | None) -> None:
        self._declaration = declaration
        self._plan = plan
        self._request = plan.request
        self._arguments = dict(plan.arguments)
        self._runner = Runner(plan.request.workers)
        self._runner.store = store
        if store is not None:
            store.study = self._record
        self._is_finished = False

    def _record(self) -> StoredStudy:
        """Describe the run so far, as its manifest does."""
        store, seconds = self._runner.store, self._runner.seconds
        if store is not None:
            seconds = store.earlier_seconds + (seconds if store.has_advanced else 0)
        return StoredStudy(
            command=self._declaration.name,
            arguments=self._arguments,
            needs_python=self._request.needs_python,
            notes={} if self._plan.notes is None else asdict(self._plan.notes),
            skipped=self._request.skipped,
            seconds=seconds,
            partial=not self._is_finished,
        )

    def _result_so_far(self) -> Study:
        self._runner.replay_check.tell()
        run = self._declaration.run_of(self._record(), self._plan.notes, self._runner.outcomes)
        return self._declaration.result_type(run, self._request.workers)

    def _save(self) -> None:
        if self._runner.store is not None:
            self._runner.store.save()

    def _play(self) -> None:
        plan = self._plan
        if plan.count_games:
            self._arguments["games"] = plan.count_games()
        if callable(plan.play):
            plan.play(self._runner)
        else:
            self._runner.run(plan.play)
        self._is_finished = True
        self._save()

    def result(self) -> Study:
        request, runner = self._request, self._runner
        with ExitStack() as held:
            if request.scheduler is not None:
                runner.cluster = held.enter_context(closing(Cluster(request.scheduler)))
            try:
                self._play()
            except (KeyboardInterrupt, RunError) as stop:
                with suppress(RunError):  # on a full disk, the stored chunks are enough to resume
                    self._save()
                raise self._explained(stop) from stop.__cause__
        result = self._result_so_far()
        if request.report is not None:
            result.save_report(request.report)
        if self._plan.finish:
            self._plan.finish(result)
        return result

    def _explained(self, stop: BaseException) -> BaseException:
        """Add the results so far, and the way to carry on, to an interrupt or a failure."""
        request = self._request
        store = self._runner.store
        so_far = self._result_so_far()
        result = so_far if so_far._has_results() else None
        resume = resume_command(store.name) if store and store.can_resume else None
        if store and resume and request.needs_python:
            resume = f"meeplesim.resume({str(store.name)!r})"
        if isinstance(stop, GameError):
            stop.args = (failure_report(stop, request),)
        if isinstance(stop, RunError):
            if resume and isinstance(stop, SetbackError):
                stop.args = (f"{stop}. Once that is mended, carry on with: {resume}",)
            stop.result = result
            return stop
        if result is not None and request.report is not None:
            result.save_report(request.report)
        if resume:
            message = f"Interrupted. To carry on: {resume}"
        else:
            hint = "" if store else " With --out DIR, a run can be resumed."
            message = f"Interrupted; nothing was stored.{hint}"
        return Interrupted(result, so_far._interrupt_message() or message)


def _without_form(parameter: inspect.Parameter) -> inspect.Parameter:
    if get_origin(parameter.annotation) is not Annotated:
        return parameter
    kind = get_args(parameter.annotation)[0]
    return parameter.replace(annotation=getattr(kind, "__forward_arg__", kind))


def study(
    *, without: Sequence[str] = ()
) -> Callable[[Callable[Parameters, Plan[AnyStudy] | AnyStudy]], Callable[Parameters, AnyStudy]]:
    """Turn a function that returns a plan into the public function that returns its result.

    Args:
        without: The shared arguments that the study refuses: "fixed_seats", "strategies" or both.
    """

    def declare(make_plan: Callable[..., Any]) -> Any:
        declaration = Declaration(make_plan, without)

        @wraps(make_plan)
        def function(*positional: Any, **named: Any) -> Study:
            return declaration.perform(*positional, **named)

        add_shared_help(function, without)
        parameters = list(map(_without_form, declaration.signature.parameters.values()))
        signature = inspect.Signature(parameters, return_annotation=declaration.result_type)
        vars(function).update(declaration=declaration, __signature__=signature)
        return function

    return declare


def declaration_of(function: Callable[..., Study]) -> Declaration:
    """Return the declaration behind a function that is marked with `@study`."""
    declaration: Declaration = vars(function)["declaration"]
    return declaration
