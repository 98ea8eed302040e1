"""`compare RUN_A RUN_B`: two stored runs of `simulate`, read a chunk at a time."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from pathlib import Path
from typing import Any

from meeplesim._src.analysis.conduct.plan import declaration_of
from meeplesim._src.analysis.findings.metrics import selection
from meeplesim._src.analysis.findings.sentences import joined, lineup, players_text
from meeplesim._src.analysis.request.arguments import listed
from meeplesim._src.analysis.request.declarations import PathLike
from meeplesim._src.analysis.stats.summary import Measuring, Summaries, summarise
from meeplesim._src.analysis.studies.compare.evidence import Level
from meeplesim._src.analysis.studies.compare.result import CompareNotes, Comparison
from meeplesim._src.analysis.studies.simulate.study import simulate
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import writable_file
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.games.catalogue import game_names
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.storage.manifest import FILE
from meeplesim._src.sim.storage.reading import StoredRun


def names_a_run(text: str) -> bool:
    """Return whether the text names a stored run. For a folder named like a game, use `./NAME`."""
    is_path = os.sep in text or os.path.isfile(Path(text).expanduser() / FILE)  # noqa: PTH113
    return is_path and folded(text) not in map(folded, game_names())


def _slice_of_deals(rows: Rows, start: int, stop: int | None) -> Rows:
    return Rows(rows.setup, rows.first_deal + start, rows.values[..., start:stop])


def _on_shared_deals(ones: Iterator[Rows], others: Iterator[Rows]) -> Iterator[list[Rows]]:
    """Yield matching pieces of two runs, whose chunks may differ in size."""
    one, other = next(ones, None), next(others, None)
    while one is not None and other is not None:
        deals = min(one.deals, other.deals)
        yield [_slice_of_deals(one, 0, deals), _slice_of_deals(other, 0, deals)]
        one = _slice_of_deals(one, deals, None) if one.deals > deals else next(ones, None)
        other = _slice_of_deals(other, deals, None) if other.deals > deals else next(others, None)


def _summed(chunks: Iterator[list[Rows]]) -> Summaries:
    return reduce(add, (summarise(chunk, with_histograms=False) for chunk in chunks))


@dataclass(frozen=True)
class _Source:
    run: StoredRun

    @cached_property
    def batches(self) -> dict[int, int]:
        """The number of each batch that has games, by its player count."""
        setups = self.run.setups.items()
        return {setup.players: batch for batch, setup in setups if self.run.games(batch)}

    def chunks(self, players: int) -> Iterator[Rows]:
        return self.run.chunks(self.batches[players])

    def games(self, players: int) -> int:
        return self.run.games(self.batches[players])


def _source(folder: PathLike) -> _Source:
    run = StoredRun(folder)
    if run.study.command != "simulate":
        raise InputError(
            f"{run.name} holds a run of {run.study.command}; only runs of simulate can be compared"
        )
    return _Source(run)


@dataclass(frozen=True)
class _Notes(CompareNotes):
    base: str = ""
    is_paired: bool = False
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class _OfRun(Measuring):
    run: str

    def labels(self, place: int) -> dict[str, Any]:
        return {"run": self.run}


class RunComparison(Comparison):
    """The result of `compare` for two stored runs."""

    _notes: _Notes
    _stored: list[Outcome[Any]]

    def _played(self) -> list[Outcome[Any]]:
        return self._stored

    @property
    def _games(self) -> int:
        return sum(summary.games for outcome in self._first for summary in outcome.summary)

    @property
    def _command_line(self) -> str:
        arguments = {
            "runs": [self._notes.base, *self._arguments.changes],
            "metrics": self._arguments.metrics,
        }
        return command_line("compare", arguments, ["runs"])

    @cached_property
    def _pairing_gain(self) -> float:
        return super()._pairing_gain if self._notes.is_paired else math.nan

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"paired": self._notes.is_paired}

    def _heading(self) -> str:
        counts = players_text(setup.players for setup in self._base_setups())
        return f"{self._arguments.changes[0]} against {self._notes.base}, {counts}"

    def _subtitle(self) -> str:
        deals = "paired on the deals that they share" if self._notes.is_paired else "not paired"
        lineups = dict.fromkeys(map(lineup, self._first[-1].setups))
        return f"{self._games:,} stored games, {deals}; {', then '.join(lineups)}."

    def _warnings(self) -> list[str]:
        return [*super()._warnings(), *self._notes.remarks]


def _remarks(sources: list[_Source], outcomes: list[Outcome[Level]]) -> Iterator[str]:
    counts = [outcome.setups[0].players for outcome in outcomes]
    for place, source in enumerate(sources):
        name = source.run.name
        used = sum(outcome.summary[place].games for outcome in outcomes)
        if others := [str(players) for players in source.batches if players not in counts]:
            yield f"Only {name} has games with {joined(others)} players, so those are left out."
        if (stored := sum(map(source.games, counts))) > used:
            yield f"Of the {stored:,} games in {name}, the {used:,} on shared deals are used."


def _flattened(items: Any) -> list[Any]:
    is_list = isinstance(items, list | tuple)
    return [each for item in items for each in _flattened(item)] if is_list else [items]


def compare_runs(base: PathLike, changes: Any, given: Mapping[str, Any]) -> RunComparison:
    folders = [base, *_flattened(changes)]
    first = _source(base)
    if len(folders) != 2 or not isinstance(folders[1], str | os.PathLike):
        raise InputError(f"{base} is a stored run, so give exactly one more to compare with it")
    for name, value in given.items():
        if name not in ("metrics", "report") and value is not None and value is not False:
            raise InputError(f"stored runs are compared as they were played, so leave out {name}")
    sources = [first, _source(folders[1])]
    metrics = listed(given["metrics"])
    report = given.get("report") and writable_file(given["report"], "the report")
    names = [str(source.run.name) for source in sources]
    counts = sorted(first.batches.keys() & sources[1].batches.keys())
    if not counts:
        raise InputError(f"{joined(names)} have no number of players in common")
    selection(first.run.setups[first.batches[counts[-1]]], metrics)

    runs = [declaration_of(simulate).open(source.run) for source in sources]
    is_paired = runs[0].arguments["seed"] == runs[1].arguments["seed"]
    outcomes = []
    with notices.progress(sum(s.games(n) for s in sources for n in counts), "Reading") as show:
        for players in counts:
            ones, others = (source.chunks(players) for source in sources)
            if is_paired:
                found = _summed(_on_shared_deals(ones, others))
            else:
                apart = (_summed([rows] for rows in chunks)[0] for chunks in (ones, others))
                found = Summaries(tuple(apart))
            outcomes.append(Outcome(Level(names[1:], [], "first"), tuple(s.setup for s in found)))
            outcomes[-1].add(min(summary.deals for summary in found), found)
            show(sum(outcome.games for outcome in outcomes))

    arguments = {
        "players": counts[0] if len(counts) == 1 else ",".join(map(str, counts)),
        "changes": names[1:],
        "second_level": "none",
        "metrics": metrics,
        "budget": None,
    }
    run = replace(
        runs[0],
        command="compare",
        arguments=runs[0].arguments | arguments,
        notes=_Notes(names[1:], False, {}, names[0], is_paired, (*_remarks(sources, outcomes),)),
        needs_python=False,
        skipped=[],
        seconds=sum(run.seconds for run in runs),
        partial=any(run.partial for run in runs),
        outcomes=outcomes,
    )
    result = RunComparison(run)
    result._stored = [
        replace(outcome, purpose=_OfRun(name), deals=job.deals_stored)
        for name, source, each in zip(names, sources, runs, strict=True)
        for job, outcome in zip(source.run.jobs, each.outcomes, strict=True)
    ]
    if report:
        result.save_report(report)
    return result
