"""`load`, `report` and `resume`: the results of a stored run, by the same path as a live one's."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from meeplesim._src.analysis.conduct.plan import Declaration, declaration_of
from meeplesim._src.analysis.conduct.study import Run, Study
from meeplesim._src.analysis.experiments.index import Index, folder_name, read_index
from meeplesim._src.analysis.experiments.result import Experiments
from meeplesim._src.analysis.request.arguments import listed
from meeplesim._src.analysis.request.declarations import PathLike
from meeplesim._src.analysis.studies.catalogue import STUDY_NAMES, find_study
from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import paths_from, writable_file
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.attachments import supplying
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import Strategy
from meeplesim._src.sim.games.catalogue import forget_game, register_game
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.run.chunk import Chunk, reread_chunk
from meeplesim._src.sim.run.threads import Threads, usable_cores
from meeplesim._src.sim.storage.attachments import kept
from meeplesim._src.sim.storage.chunks import DamagedError
from meeplesim._src.sim.storage.reading import StoredRun, damage_message
from meeplesim._src.sim.storage.writing import Store
from meeplesim._src.strategies.catalogue import forget_strategy, register_strategy

_MOST_READERS = 4


def _declaration(stored: StoredRun) -> Declaration:
    command = stored.study.command
    if command == "panel":
        from meeplesim._src.analysis.experiments.review.panel_study import panel

        return declaration_of(panel)
    if command not in STUDY_NAMES:
        raise InputError(
            f"{stored.name} holds a run of {command!r}, which meeplesim {__version__} does not have"
        )
    return declaration_of(find_study(command))


def _chunks(stored: StoredRun, run: Run) -> Iterator[tuple[Outcome[Any], Future[Chunk]]]:
    """Yield each chunk's future with its job's outcome. Only a few chunks are read ahead."""
    ahead: deque[tuple[Outcome[Any], Future[Chunk]]] = deque()
    with closing(Threads(min(usable_cores(), _MOST_READERS))) as threads:
        for job, outcome in zip(stored.jobs, run.outcomes, strict=True):
            for first_deal in job.chunk_starts():
                read = partial(reread_chunk, outcome.purpose, stored.folder, job, first_deal)
                ahead.append((outcome, threads.submit(read)))
                if len(ahead) > threads.count:
                    yield ahead.popleft()
        while ahead:
            yield ahead.popleft()


def _load_study(directory: PathLike) -> Study:
    stored = StoredRun(directory)
    declaration = _declaration(stored)
    run = declaration.open(stored)
    faults = []
    games_read = 0
    with notices.progress(sum(map(stored.games, stored.setups)), "Reading") as show:
        for outcome, future in _chunks(stored, run):
            games_before = outcome.games
            try:
                chunk = future.result()
                outcome.add(len(chunk.deals), chunk.summary, repetition=chunk.repetition)
            except DamagedError as damage:
                faults.append(str(damage))
            games_read += outcome.games - games_before
            show(games_read)
    for job, outcome in zip(stored.jobs, run.outcomes, strict=True):
        outcome.has_no_chance = job.has_no_chance
        outcome.finished = job.finished and outcome.deals >= job.deals_stored
    result = declaration.result_type(replace(run, partial=run.partial or bool(faults)))
    if faults:
        error = RunError(damage_message(stored.name, faults))
        has_gap = any(outcome.rows and not outcome.deals for outcome in run.outcomes)
        error.result = result if not has_gap and result._has_results() else None
        raise error
    if run.partial and not result._has_results():
        raise RunError(f"{stored.name} has no results yet. To carry on: {stored.resume_command}")
    return result


def _load_experiments(folder: Path, index: Index) -> Experiments:
    from meeplesim._src.analysis.experiments.review.result import Review

    studies = {}
    for name in index.studies:
        try:
            studies[name] = _load_study(folder / folder_name(name))
        except (InputError, RunError):
            if not (index.partial and name == index.studies[-1]):
                raise
    if not studies:
        raise RunError(f"{folder} has no results yet. To carry on: {index.command_line}")
    return (Review if index.command == "review" else Experiments)(index, studies, ())


def load(directory: PathLike) -> Any:
    """Return the result of a stored run, computed from its rows. It plays nothing and runs no file.

    If a chunk is damaged or missing, a `RunError` names it. The error's `result` then holds what
    the other chunks give. The folder of `run` or `review` gives the result of that command.
    """
    index = read_index(folder := Path(directory).expanduser())
    return _load_study(directory) if index is None else _load_experiments(folder, index)


def report(directory: PathLike, *, report: PathLike | None = None) -> Any:
    """Return the result of a stored run, as `load` does. With `report`, also write the report."""
    page = None if report is None else writable_file(report, "the report")
    result = load(directory)
    if page is not None:
        result.save_report(page)
    if result.partial:
        command = (
            StoredRun(directory).resume_command if isinstance(result, Study) else result.command
        )
        notices.say(f"This run is not finished. To carry on: {command}")
    return result


@contextmanager
def offering(stored: StoredRun, given: Sequence[Any]) -> Iterator[None]:
    """Within this block, let names find the games and strategies that were defined in Python."""
    setups = stored.setups.values()
    names = {setup.game.name for setup in setups}
    for strategy in (strategy for setup in setups for strategy in setup.strategies):
        names |= {strategy.name, *(str(v).partition(":")[0] for v in strategy.params.values())}
    at_hand = vars(sys.modules["__main__"]).values() if stored.study.needs_python else ()
    found = [each for each in at_hand if isinstance(each, Game | Strategy) and each.name in names]
    # Only for now: a notebook may redefine them, and a name must not find the old code.
    with supplying(kept(stored)), ExitStack() as registered:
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
    if isinstance(directory, str | Path) and (index := read_index(Path(directory).expanduser())):
        raise InputError(f"{directory} holds several studies; carry on with: {index.command_line}")
    with closing(Store(directory, resume=True)) as store:
        stored = store.before
        declaration = _declaration(stored)
        arguments = declaration.open(stored).arguments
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
            with offering(stored, objects), paths_from(stored.working_directory()):
                return declaration.perform(**arguments)
        except InputError as error:
            raise InputError(
                f"cannot resume {stored.name}: {error}{_hint(stored, error)}"
            ) from None


def _hint(stored: StoredRun, error: InputError) -> str:
    if stored.study.needs_python and str(error).startswith(("unknown strategy", "unknown game")):
        return (
            " (the run used code that was defined in Python: define it again and call "
            "meeplesim.resume, or put it in a file for --load)"
        )
    if "FileNotFoundError" in str(error):
        return f" (if its path is relative, resume from {stored.working_directory()})"
    return " (if it has moved, say where with --load)" if "cannot load" in str(error) else ""
