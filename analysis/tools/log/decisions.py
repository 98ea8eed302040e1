"""`decisions`: plays a line-up, or a stored run's games again, and logs every move."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.players import unsuited_warnings
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import (
    Request,
    refuse_unknown,
    worker_count,
)
from meeplesim._src.analysis.request.declarations import PathLike, TableArguments
from meeplesim._src.analysis.request.functions import names_and_functions
from meeplesim._src.analysis.tools.watch.replay import _is_stored_run
from meeplesim._src.analysis.tools.watch.sources import refuse_unless_stored, stored_batch
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import replacing, writable_file
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.move_rules.gauges import MoveFunction, OfFunction
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Control
from meeplesim._src.sim.play.jobs import chunks
from meeplesim._src.sim.probes.logger import LoggingEngine
from meeplesim._src.sim.run.threads import Threads
from meeplesim._src.sim.storage.reading import StoredRun

if TYPE_CHECKING:
    import pandas as pd

    from meeplesim._src.analysis.tools.log.columns import Columns

_USUAL_GAMES = 10_000
_TRIAL_DEALS = 8
_CELLS_IN_A_CHUNK = 3_000_000
_USUAL_COLUMNS = 15
_MOST_BYTES_IN_MEMORY = 2**30
_ROWS_SHOWN = 10


@dataclass(frozen=True)
class _Games:
    request: Request
    batch: Batch
    deals: int
    arguments: dict[str, Any]
    stored: Iterator[tuple[range, Array]] | None = None
    """Each stored chunk's deals and scores."""
    warnings: Sequence[str] = ()


def _from_seed(game: str | Game, games: Any, table: TableArguments) -> _Games:
    request = Request(game, **table)
    if len(request.counts) > 1:
        raise InputError("a log has one number of players; give --players a single number")
    batch = request.batch(request.rules(request.counts[0]))
    count = parse_count(games)
    return _Games(request, batch, batch.deals_for(count), request.arguments() | {"games": count})


def _from_run(directory: Any, number: int | None, games: Any, table: TableArguments) -> _Games:
    refuse_unless_stored(table)
    run = StoredRun(directory)
    chosen = parse_count(1 if number is None else number, "batch")
    run.job_of(chosen)
    if not (count := min(run.games(chosen), parse_count(games or run.games(chosen) or 1))):
        raise InputError(f"{run.name} has no games there yet. To carry on: {run.resume_command}")
    request, batch = stored_batch(run, chosen, table)
    stored = ((range(r.first_deal, r.first_deal + r.deals), r["score"]) for r in run.chunks(chosen))
    arguments = {"game": str(run.name), "batch": number, "games": games, "load": table.get("load")}
    several = f"This is batch 1 of {len(run.setups)}; --batch picks another."
    warnings = [several] if len(run.setups) > 1 and number is None else []
    return _Games(request, batch, batch.deals_for(count), arguments, stored, warnings)


def _tables(games: _Games, columns: "Columns", workers: int) -> Generator[Any, None, None]:
    """Yield the log chunk by chunk, in order, with only a few chunks in memory at a time."""
    batch = games.batch
    gauges = list(columns.read.values())
    control = Control()
    engine = LoggingEngine(batch, gauges)
    trial = range(min(_TRIAL_DEALS, games.deals, batch.chunk_deals))
    length = max(engine.log(trial, 0, control).basics.shape[1] / len(trial), 1)
    size = int(_CELLS_IN_A_CHUNK / (_USUAL_COLUMNS + 2 * len(gauges)) / length)
    size = max(1, min(size, batch.chunk_deals))

    def logged(deals: range, scores: Array | None) -> Any:
        log = engine.log(deals, length, control)
        if scores is not None and not np.array_equal(scores, log.rows["score"]):
            raise RunError(
                f"deals {deals.start + 1} to {deals.stop} no longer end as they were stored: the "
                "game or a strategy has changed since"
            )
        return columns.table(log)

    def work() -> Iterator[tuple[Callable[[], Any], int]]:
        for whole, scores in games.stored or [(range(games.deals), None)]:
            if whole.start >= games.deals:
                return
            for part in chunks(min(whole.stop, games.deals) - whole.start, size):
                expected = None if scores is None else scores[..., part.start : part.stop]
                deals = whole[part.start : part.stop]
                yield partial(logged, deals, expected), deals.stop * batch.games_per_deal

    functions = [gauge.entrant for gauge in gauges if isinstance(gauge, OfFunction)]
    in_python = batch.uses_python or any(each.uses_python for each in functions)
    ahead: deque[tuple[Future[Any], int]] = deque()
    with ExitStack() as held:
        threads = held.enter_context(closing(Threads(0 if in_python else workers)))
        held.callback(control.stop)
        show = held.enter_context(notices.progress(games.deals * batch.games_per_deal, "Logging"))
        for task in chain(work(), [None]):
            if task:
                ahead.append((threads.submit(task[0]), task[1]))
            while len(ahead) > (threads.count if task else 0):
                future, done = ahead.popleft()
                yield future.result()
                show(done)


def _write(tables: Iterator[Any], first: Any, target: Path) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Looking numbers up in a dictionary, and finding their range, would take longer than the games.
    texts = [field.name for field in first.schema if pa.types.is_dictionary(field.type)]
    settings = {"use_dictionary": texts, "write_statistics": False, "compression": "lz4"}
    rows = 0
    with replacing(target) as draft, pq.ParquetWriter(draft, first.schema, **settings) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            rows += len(table)
    return rows


def _gather(tables: Iterator[Any], first: Any, games: int) -> Any:
    import pyarrow as pa

    size = first.nbytes * games / first["game"][-1].as_py() if len(first) else 0
    if size > _MOST_BYTES_IN_MEMORY:
        raise InputError(
            f"the log of {games:,} games would take about {size / 2**30:.1f} GB of memory; "
            "write it to a file with --save FILE.parquet"
        )
    return pa.concat_tables([first, *tables])


class Decisions(Result):
    """What `decisions` logged."""

    first_rows = Tabled("The start of the log.")
    decisions = Value[int]("The number of rows in the log.")
    columns = Value[list[str]]("The names of the log's columns.")
    file = Value[str | None]("Where the log was saved.")
    game = Value[str]("The game's name.")
    games = Value[int]("The number of games that were logged.")
    seed = Value[int]("The seed, with which the same request gives the same log.")
    command = Value[str]("The command line that reproduces it.")

    def __init__(self, games: _Games, first: Any, count: int, log: Any, command: str) -> None:
        self._games, self._count, self._log, self._command = games, count, log, command
        self._first: list[dict[str, Any]] = first.slice(0, _ROWS_SHOWN).to_pylist()
        self._columns: list[str] = first.column_names

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """The whole log, with a row for each decision. A saved one is read into memory."""
        import pyarrow.parquet as pq

        return (pq.read_table(self._log) if isinstance(self._log, Path) else self._log).to_pandas()

    def _json_values(self) -> dict[str, Any]:
        batch = self._games.batch
        return {
            "game": batch.rules.game.name,
            "games": self._games.deals * batch.games_per_deal,
            "decisions": self._count,
            "columns": self._columns,
            "file": str(self._log) if isinstance(self._log, Path) else None,
            "seed": batch.seed,
            "command": self._command,
        }

    def _compose(self) -> Document:
        setup = self._games.batch.setup
        count = sentences.counted(self._count, "decision")
        games, file = (self._json_values()[key] for key in ("games", "file"))
        readable = [{k: "" if v is None else v for k, v in row.items()} for row in self._first]
        table = ResultTable(
            "first_rows", self._first, "The first rows", shown_as=ResultTable("", readable)
        )
        unsaved = "In Python the whole log is result.rows; --save FILE.parquet writes it to a file."
        return Document(
            title=f"{setup.game.title}: {count} in {sentences.counted(games, 'game')}",
            subtitle=f"{sentences.lineup(setup)}; seed {setup.seed}.",
            warnings=[*self._games.warnings, *unsuited_warnings([setup])],
            sections=[Section("The log", [table])],
            footer=[f"Wrote {file}" if file else unsaved, f"Reproduce: {self._command}"],
        )


def decisions(
    source: str | Game | PathLike,
    fields: str | MoveFunction | Sequence[str | MoveFunction] | None = None,
    *,
    save: PathLike | None = None,
    games: int | float | str | None = None,
    batch: int | None = None,
    workers: int | None = None,
    **table: Unpack[TableArguments],
) -> Decisions:
    """Log every decision of some games: who moved, how, among how many choices, and who won.

    `decisions(game, ["cards_played", "me.hand"], games="10k", seed=1).rows`

    `source` is a game, or a stored run, whose games are played again; `batch` says which of its
    batches. `fields` are further columns: fields of the mover's view, parts of the move's
    arguments, or functions of a view and a move. `save` writes the log to a Parquet file as it
    goes, so that memory does not grow. `games` is 10k by default, or all of a stored run's.
    `workers` is the number of threads.
    """
    from meeplesim._src.analysis.tools.log.columns import Columns

    refuse_unknown(table, [*TableArguments.__annotations__, "fields", "save", "games", "workers"])
    target = None if save is None else writable_file(save, "the log")
    if target and target.suffix.lower() not in (".parquet", ".pq"):
        raise InputError(f"the log is Parquet, so name the file {target.with_suffix('.parquet')}")
    if _is_stored_run(source):
        chosen = _from_run(source, batch, games, table)
    elif batch is not None or isinstance(source, os.PathLike):
        raise InputError("--batch is for a stored run")
    else:
        chosen = _from_seed(source, _USUAL_GAMES if games is None else games, table)
    texts, functions = names_and_functions(chosen.request, fields, "field")
    columns = Columns(chosen.batch.rules, texts, functions)
    with closing(_tables(chosen, columns, worker_count(workers))) as tables:
        first = next(tables)
        total = chosen.deals * chosen.batch.games_per_deal
        log: Any = target.absolute() if target else _gather(tables, first, total)
        count = _write(tables, first, target) if target else len(log)
    arguments = chosen.arguments | {"fields": texts, "save": target and str(target)}
    command = command_line("decisions", arguments, ["game"])
    return Decisions(chosen, first, count, log, chosen.request.marked(command))
