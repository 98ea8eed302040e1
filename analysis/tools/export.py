"""`export`: a stored run as CSV that a spreadsheet opens correctly."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.output.document import Document
from meeplesim._src.analysis.output.members import Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import for_json
from meeplesim._src.analysis.request.declarations import PathLike
from meeplesim._src.analysis.tools.stored import load
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import replacing, writable_file
from meeplesim._src.sim.basics.spelling import ascii_punctuation, format_value, match_name
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.storage import chunks, manifest
from meeplesim._src.sim.storage.reading import StoredChunks, StoredRun

ROWS_IN_A_SHEET = 1_048_575
"""Excel's limit, less the heading."""

_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?", re.ASCII)


def kept_as_text(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet could take for a formula."""
    is_risky = ascii_punctuation(text).lstrip().startswith(("=", "+", "-", "@"))
    if (is_risky or text.startswith(("\t", "\r", "\n"))) and not _NEGATIVE_NUMBER.fullmatch(text):
        return f"'{text}"
    return text


class Export(Result):
    """What `export` wrote."""

    files = Value[list[str]]("The files that were written.")
    rows = Value[int]("The number of rows in them.")
    partial = Value[bool]("Whether the run is unfinished.")

    def __init__(self, files: Sequence[Path], rows: int, is_partial: bool) -> None:
        self._files = list(map(str, files))
        self._rows = rows
        self._is_partial = is_partial

    def _json_values(self) -> dict[str, Any]:
        return {"files": self._files, "rows": self._rows, "partial": self._is_partial}

    def _compose(self) -> Document:
        first = self._files[0]
        last = self._files[-1]
        rows = sentences.counted(self._rows, "row")
        if len(self._files) == 1:
            title = f"Wrote {rows} to {first}"
            why = ""
        else:
            title = f"Wrote {rows} to {len(self._files)} files, from {first} to {last}"
            why = f"A spreadsheet holds at most {ROWS_IN_A_SHEET:,} rows."
        warnings = ["Partial results: the run did not finish."] if self._is_partial else []
        return Document(title, why, warnings)


def _batches(stored: StoredRun) -> list[dict[str, Any]]:
    """What each value of the rows' `batch` stands for."""

    def settings(values: dict[str, Any]) -> str:
        return "; ".join(f"{name}={format_value(value)}" for name, value in values.items())

    return [
        {
            "batch": number,
            "game": setup.game.name,
            "players": setup.players,
            "games": stored.games(number),
            "strategies": "; ".join(setup.labels),
            "options": settings(setup.given),
            "seed": setup.seed,
            "job": job.number,
            "purpose": settings(job.tag),
        }
        for job in stored.jobs
        for number, setup in zip(job.batches, job.setups, strict=True)
    ]


def _cell(value: Any) -> Any:
    value = for_json(value)
    if type(value) is int and abs(value) >= 10**15:
        return f"'{value}"  # a spreadsheet would keep only its first 15 digits
    if isinstance(value, bool | list | dict):
        value = format_value(value)
    return kept_as_text(value) if isinstance(value, str) else value


def _write_table(stored: StoredRun, name: str, target: Path) -> int:
    if name == "batches":
        records = _batches(stored)
    else:
        tables = load(stored.name).tables
        frame = tables[match_name(name, [*tables, "batches"], "table")]
        records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    with (
        replacing(target) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerows([map(_cell, record) for record in records[:1]])
        writer.writerows(map(_cell, record.values()) for record in records)
    return len(records)


def _guarded(rows: Rows) -> Rows:
    setup = rows.setup
    strategies = tuple(replace(each, label=kept_as_text(each.label)) for each in setup.strategies)
    teams, roles = (tuple(map(kept_as_text, names)) for names in (setup.teams, setup.roles))
    return replace(rows, setup=replace(setup, strategies=strategies, teams=teams, roles=roles))


def _tables(stored: StoredRun) -> Iterator[tuple[Any, int]]:
    """Each batch of each chunk as an Arrow table, and its number of players."""
    games = 0
    with notices.progress(sum(map(stored.games, stored.setups)), "Writing") as show:
        for job in stored.jobs:
            for chunk in StoredChunks(stored.folder, job):
                for number, rows in zip(job.batches, chunk, strict=True):
                    yield chunks.as_table(number, [_guarded(rows)]), rows.setup.players
                    games += rows.games
                    show(games)


def _lines(table: Any) -> bytes:
    """Return the table as CSV with CRLF line ends, which older pyarrow has no option for."""
    from pyarrow.csv import WriteOptions, write_csv

    write_csv(table, written := io.BytesIO(), WriteOptions(include_header=False))
    text = np.frombuffer(written.getbuffer(), np.uint8)
    is_quoted = np.logical_xor.accumulate(text == ord('"'))
    return np.insert(text, np.flatnonzero((text == ord("\n")) & ~is_quoted), ord("\r")).tobytes()


def _write_rows(stored: StoredRun, target: Path) -> tuple[list[Path], int]:
    """Write the rows, and never split a game between files. All the files appear at the end."""
    import pyarrow as pa

    names = chunks.column_order(stored.setups.values())
    more = (target.with_stem(f"{target.stem}-part{number}") for number in count(2))
    files: list[Path] = []
    rows = room = 0
    with ExitStack() as drafts, ExitStack() as current:
        for table, players in _tables(stored):
            while len(table):
                if room < players:
                    files.append(next(more) if files else target)
                    current.close()
                    draft = drafts.enter_context(replacing(files[-1]))
                    file = current.enter_context(draft.open("wb"))
                    room = ROWS_IN_A_SHEET
                    file.write(codecs.BOM_UTF8 + ",".join(names).encode() + b"\r\n")
                part = table.slice(0, room - room % players)
                has = set(part.column_names)
                columns = [part[name] if name in has else pa.nulls(len(part)) for name in names]
                file.write(_lines(pa.Table.from_arrays(columns, names)))
                table = table.slice(len(part))
                rows = rows + len(part)
                room = room - len(part)
    return files, rows


def export(
    directory: PathLike, file: PathLike | None = None, *, table: str | None = None
) -> Export:
    """Write a stored run's rows as CSV to `file`, by default named after the folder.

    With `table`, it writes that table of the results instead; the table "batches" says what each
    `batch` number stands for. Rows beyond a spreadsheet's limit go on in FILE-part2.csv, and so on.
    """
    stored = StoredRun(directory)
    usual = "-".join(filter(None, [stored.folder.resolve().name, table and Path(table).name]))
    target = writable_file(f"{usual}.csv" if file is None else file, "the CSV")
    folder = stored.folder.resolve()
    place = target.resolve()
    if place == folder / manifest.FILE or place.is_relative_to(folder / chunks.FOLDER):
        raise InputError(f"cannot write the CSV to {target}: that is part of the stored run")
    if target.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet"):
        raise InputError(f"export writes CSV, so name the file {target.with_suffix('.csv')}")
    if table is not None:
        return Export([target], _write_table(stored, table, target), stored.study.partial)
    if not any(job.deals_stored for job in stored.jobs):
        raise InputError(f"{stored.name} has no games yet. To carry on: {stored.resume_command}")
    return Export(*_write_rows(stored, target), stored.study.partial)
