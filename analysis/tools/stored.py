"""`load`, `report` and `resume`: the results of a stored run, by the same path as a live one's."""

import inspect
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, chdir, closing, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from analysis.conduct.study import Run, Study
from analysis.request.arguments import PathLike, listed
from analysis.stats.light import summarise_by_tag
from sim import __version__
from sim.basics import notices
from sim.basics.errors import InputError, RunError
from sim.basics.paths import writable_file
from sim.basics.spelling import parse_count
from sim.define.game import Game
from sim.define.strategy import Strategy
from sim.games.catalogue import forget_game, register_game
from sim.play.jobs import Outcome
from sim.run.threads import Threads, usable_cores
from sim.storage.chunks import DamagedError
from sim.storage.manifest import StoredJob
from sim.storage.reading import StoredChunks, StoredRun, damage_message, read_chunk
from sim.storage.writing import Store
from strategies.catalogue import forget_strategy, register_strategy

STUDIES = (
    "simulate",
    "compare",
    "sweep",
    "skill",
    "assumptions",
    "balance",
    "tournament",
    "duel",
    "tune",
)
"""Each is a module of `analysis.studies`, with a function of that name and its `Study`."""

_MOST_READERS = 4


def _study(stored: StoredRun) -> tuple[type[Study], Callable[..., Study]]:
    command = stored.account.command
    if command not in STUDIES:
        raise InputError(
            f"{stored.name} holds a run of {command!r}, which meeplesim {__version__} does not have"
        )
    names = vars(import_module(f"analysis.studies.{command}.study"))
    classes = (each for each in names.values() if isinstance(each, type))
    return next(each for each in classes if vars(each).get("_command") == command), names[command]


def _summaries(stored: StoredRun) -> Iterator[tuple[int, Future[tuple[int, Any]]]]:
    """Each chunk's job, and its deals and summary to come. Only a few are read ahead."""

    def read(job: StoredJob, first_deal: int) -> tuple[int, Any]:
        chunk = read_chunk(stored.folder, job, first_deal)
        return chunk[0].deals, summarise_by_tag(job.tag, chunk)

    ahead: deque[tuple[int, Future[tuple[int, Any]]]] = deque()
    with closing(Threads(min(usable_cores(), _MOST_READERS))) as threads:
        for index, job in enumerate(stored.jobs):
            for first_deal in job.chunk_starts():
                ahead.append((index, threads.submit(partial(read, job, first_deal))))
                if len(ahead) > threads.count:
                    yield ahead.popleft()
        while ahead:
            yield ahead.popleft()


def load(directory: PathLike) -> Study:
    """The result of a stored run, worked out from its rows. It plays nothing and runs no file.

    If a chunk is damaged or missing, a `RunError` names it. The error's `result` then holds what
    the other chunks give.
    """
    stored = StoredRun(directory)
    study, faults, games_read = _study(stored)[0], [], 0
    outcomes = [
        Outcome(job.tag, job.shelf.setups, rows=StoredChunks(stored.folder, job))
        for job in stored.jobs
    ]
    with notices.progress(sum(map(stored.games, stored.setups)), "Reading") as show:
        for index, future in _summaries(stored):
            outcome = outcomes[index]
            games_before = outcome.games
            try:
                outcome.add(*future.result())
            except DamagedError as damage:
                faults.append(str(damage))
            games_read += outcome.games - games_before
            show(games_read)
    for job, outcome in zip(stored.jobs, outcomes, strict=True):
        outcome.finished = job.finished and outcome.deals >= job.deals_stored
    run = Run(**vars(stored.account), outcomes=outcomes)
    run.partial |= bool(faults)
    result = study(run)
    if faults:
        error = RunError(damage_message(stored.name, faults))
        has_gap = any(outcome.rows and not outcome.deals for outcome in outcomes)
        error.result = result if not has_gap and result._has_results() else None
        raise error
    if run.partial and not result._has_results():
        raise RunError(f"{stored.name} has no results yet. To carry on: {stored.resume_command}")
    return result


def report(directory: PathLike, *, report: PathLike | None = None) -> Study:
    """As `load`. With `report`, it also writes the HTML report to that file."""
    page = None if report is None else writable_file(report, "the report")
    result = load(directory)
    if page is not None:
        result.save_report(page)
    if result._run.partial:
        notices.say(f"This run is not finished. To carry on: {StoredRun(directory).resume_command}")
    return result


@contextmanager
def offering(stored: StoredRun, given: Sequence[Any]) -> Iterator[None]:
    """Let names find what was defined in Python: what is given, or else is in the notebook."""
    setups = stored.setups.values()
    names = {setup.game.name for setup in setups}
    for strategy in (strategy for setup in setups for strategy in setup.strategies):
        names |= {strategy.name, *(str(v).partition(":")[0] for v in strategy.params.values())}
    at_hand = vars(sys.modules["__main__"]).values() if stored.account.needs_python else ()
    found = [each for each in at_hand if isinstance(each, Game | Strategy) and each.name in names]
    # Only for now: a notebook may redefine them, and a name must not find the old code.
    with ExitStack() as registered:
        for each in (*found, *given):
            if not isinstance(each, Game | Strategy):
                raise InputError(f"game and strategies must be the declared objects, not {each!r}")
            if isinstance(each, Game) and not each.built_in:
                register_game(each)
                registered.callback(forget_game, each)
            elif isinstance(each, Strategy) and not each.built_in:
                register_strategy(each)
                registered.callback(forget_strategy, each)
        yield


def _call(function: Callable[..., Study], arguments: dict[str, Any]) -> Study:
    """Call it with arguments that are stored by name, even if it takes `*several`."""
    parameters = inspect.signature(function).parameters.values()
    leading = []
    for each in parameters:
        if each.kind is each.VAR_POSITIONAL:
            leading += arguments.pop(each.name, [])
        elif each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            leading.append(arguments.pop(each.name, each.default))
    return function(*leading, **arguments)


def _absolute(path: PathLike) -> str:
    return str(Path(path).expanduser().absolute())


def resume(
    directory: PathLike,
    *,
    games: int | float | str | None = None,
    load: PathLike | Sequence[PathLike] | None = None,
    game: Game | Sequence[Game] | None = None,
    strategies: Strategy | Sequence[Strategy] | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    report: PathLike | None = None,
) -> Study:
    """Finish a stored run, play its damaged chunks again, or extend it to `games`.

    The rows end up as an unbroken run's would. It refuses if the rules, the game or a strategy
    have changed. `load` says where the run's files are now. A game or strategies that were
    defined in a notebook are found there by name, or can be passed as `game` and `strategies`.
    """
    with closing(Store(directory, resume=True)) as store:
        stored = store.before
        arguments = dict(stored.account.arguments)
        if games is not None:
            if parse_count(games) < arguments["games"]:
                raise InputError(
                    f"{stored.name} is a run of {arguments['games']:,} games; --games can extend "
                    f"it, but not cut it to {parse_count(games):,}"
                )
            arguments["games"] = parse_count(games)
        if load:
            arguments["load"] = list(map(_absolute, listed(load)))
        given = (each if isinstance(each, list | tuple) else [each] for each in (game, strategies))
        objects = [each for several in given for each in several if each is not None]
        arguments |= {"out": store, "workers": workers, "scheduler": scheduler}
        arguments["report"] = None if report is None else _absolute(report)
        try:
            with offering(stored, objects), chdir(stored.working_directory()):
                return _call(_study(stored)[1], arguments)
        except InputError as error:
            raise InputError(
                f"cannot resume {stored.name}: {error}{_hint(stored, error)}"
            ) from None


def _hint(stored: StoredRun, error: InputError) -> str:
    if stored.account.needs_python and str(error).startswith(("unknown strategy", "unknown game")):
        return (
            " (the run used code that was defined in Python: define it again and call "
            "meeplesim.resume, or put it in a file for --load)"
        )
    return " (if it has moved, say where with --load)" if "cannot load" in str(error) else ""
