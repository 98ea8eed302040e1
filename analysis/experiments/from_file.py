"""`run`: the studies that a file lists."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from meeplesim._src.analysis.experiments.file import Entry, read_experiments
from meeplesim._src.analysis.experiments.index import Index
from meeplesim._src.analysis.experiments.result import Experiments
from meeplesim._src.analysis.experiments.series import Experiment, Series, earlier_index
from meeplesim._src.analysis.request.arguments import Request, seed_from, worker_count
from meeplesim._src.analysis.request.declarations import PathLike, TableArguments
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import paths_from

_MOST_FAULTS_NAMED = 5


def _check(experiment: Experiment, to_come: Sequence[str]) -> None:
    """Check a study's arguments, except those that name a file which an earlier study will save."""
    arguments = experiment.arguments
    reading = (name for name in arguments if name != "save")
    waiting = [name for name in reading if any(file in str(arguments[name]) for file in to_come)]
    if not waiting:
        experiment.checked_arguments()
        return
    names = TableArguments.__annotations__.keys() & arguments.keys() - waiting
    Request(arguments["game"], **{name: arguments[name] for name in names})


def _check_all(path: Path, entries: Sequence[Entry]) -> None:
    faults = dict[str, None]()
    to_come = list[str]()
    for entry in entries:
        try:
            _check(entry.experiment, to_come)
        except InputError as error:
            line = entry.line_of(error)
            whose = f" ([{entry.experiment.name}])" if line >= entry.line else ""
            faults[f"line {line}{whose}: {error}"] = None
        if saved := entry.experiment.arguments.get("save"):
            to_come.append(Path(saved).name)
    if faults:
        named = list(faults)[:_MOST_FAULTS_NAMED]
        if len(faults) > len(named):
            named.append(f"{len(faults) - len(named)} more")
        raise InputError(f"{path}, {'. Also '.join(named)}")


def run(
    file: PathLike,
    *,
    out: PathLike | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    report: PathLike | None = None,
) -> Experiments:
    """Conduct the studies that a TOML file lists, with the settings that they share.

    `run("experiments.toml", out="results")["Seats"].seats`

    The whole `file` is checked first. `out` gets a stored run for each study, and `report.html`;
    called again, it carries on, and plays only what has changed. `seed` is for the studies that
    name none: by default the folder's, or else a drawn one. `workers` is the number of threads,
    `scheduler` a Dask cluster, and `report` another place for the page.
    """
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"run takes the path of a TOML file, not {file!r}")
    path = Path(file).expanduser()
    earlier = earlier_index(out)
    worker_count(workers)
    listed = read_experiments(path)
    usual = seed_from(earlier.seed if seed is None and earlier else seed)
    each_has_a_seed = all("seed" in entry.experiment.arguments for entry in listed.entries)
    if each_has_a_seed and seed is not None:
        raise InputError(f"{path} gives each study a seed, so leave out --seed")
    entries = listed.entries
    for entry in entries:
        entry.experiment.arguments.setdefault("seed", usual)
    home = path.absolute().parent
    with paths_from(home):
        _check_all(path, entries)
    shown = seed_from(entries[0].experiment.arguments["seed"]) if each_has_a_seed else usual
    arguments = {"file": os.fspath(file), "out": out, "seed": None if each_has_a_seed else usual}
    index = Index("run", listed.title, shown, command_line("run", arguments, ["file"]))
    series = Series(index, out, workers, scheduler)

    def conduct() -> None:
        with paths_from(home):
            series.conduct([entry.experiment for entry in entries])

    return series.finish(Experiments, conduct, report)
