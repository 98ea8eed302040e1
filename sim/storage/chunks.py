"""A chunk as a Parquet file: every batch of a job, on a run of whole deals.

Arrays cross to and from Arrow as bare buffers, since its own conversions would import pandas.
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.results.rows import Rows, column_names, metric_columns, named_columns
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.storage.manifest import StoredJob

FOLDER = "rows"
NAME = re.compile(r"job-(\d+)-deal-(\d+)\.parquet")

_CHECKSUM_MARK, _BLANK = b"crc32:", b"00000000"


class DamagedError(Exception):
    """The chunk cannot be used. The message finishes the sentence "The file ..."."""


def chunk_path(job_number: int, first_deal: int) -> str:
    """A chunk's path within the run's folder. The names sort in the order of play."""
    return f"{FOLDER}/job-{job_number:05}-deal-{first_deal + 1:012}.parquet"


def _columns(setups: Iterable[Setup]) -> list[str]:
    each = ((*column_names(setup), *metric_columns(setup)) for setup in setups)
    return list(dict.fromkeys(name for names in each for name in names))


def column_order(setups: Iterable[Setup]) -> list[str]:
    """The columns that the rows of these setups have between them."""
    setups = list(setups)
    names = ("win" if name == "won" else name for name in _columns(setups))
    team = ["team"] if any(setup.team_names for setup in setups) else []
    return list(dict.fromkeys(["batch", "players", "game", "deal", "seat", *team, *names]))


def _checksum_place(contents: bytes | bytearray) -> slice:
    start = contents.rfind(_CHECKSUM_MARK) + len(_CHECKSUM_MARK)
    return slice(start, start + len(_BLANK))


def _checksum(contents: bytes | bytearray, place: slice) -> bytes:
    """The CRC-32 of the whole file except the checksum's own digits."""
    view = memoryview(contents)
    return b"%08x" % zlib.crc32(view[place.stop :], zlib.crc32(view[: place.start]))


def _to_arrow(column: Array) -> Any:
    import pyarrow as pa

    data = np.packbits(column, bitorder="little") if column.dtype == bool else column
    buffers = [None, pa.py_buffer(np.ascontiguousarray(data))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(column.dtype), len(column), buffers)


def _texts(texts: Sequence[str]) -> Any:
    import pyarrow as pa

    encoded = [text.encode(errors="replace") for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def as_table(first_batch: int, chunk: Sequence[Rows]) -> Any:
    """The rows of each batch in turn. A column that a batch lacks is null there."""
    import pyarrow as pa

    known: dict[str, list[str]] = {}
    for column, names in (each for rows in chunk for each in named_columns(rows.setup).items()):
        known[column] = list(dict.fromkeys([*known.get(column, ()), *names]))
    dictionaries = {column: _texts(names) for column, names in known.items()}
    batches = []
    for number, rows in enumerate(chunk, first_batch):
        tidy = rows.tidy()
        constants = {"batch": number, "players": rows.setup.players}
        filled = {name: np.full(len(tidy["game"]), n, np.int32) for name, n in constants.items()}
        columns = {name: _to_arrow(column) for name, column in (filled | tidy).items()}
        for name, names in named_columns(rows.setup).items():
            codes = np.array(list(map(known[name].index, names)), np.int32)[tidy[name]]
            columns[name] = pa.DictionaryArray.from_arrays(_to_arrow(codes), dictionaries[name])
        batches.append(columns)
    types = {name: column.type for columns in batches for name, column in columns.items()}
    schema = pa.schema(
        pa.field(name, kind, nullable=any(name not in columns for columns in batches))
        for name, kind in types.items()
    )
    return pa.Table.from_batches(
        pa.RecordBatch.from_arrays(
            [
                columns[name] if name in columns else pa.nulls(len(columns["game"]), kind)
                for name, kind in types.items()
            ],
            schema=schema,
        )
        for columns in batches
    )


def encode(job: StoredJob, chunk: Sequence[Rows]) -> bytearray:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = as_table(job.first_batch, chunk)
    sink = pa.BufferOutputStream()
    integers = [each.name for each in table.schema if pa.types.is_integer(each.type)]
    # The quickest small encoding that older readers know too, such as DuckDB 1.
    with pq.ParquetWriter(
        sink,
        table.schema,
        use_dictionary=["strategy", "team", "role", "win"],
        column_encoding=dict.fromkeys(integers, "DELTA_BINARY_PACKED"),
        compression="lz4",
        write_statistics=["batch", "players"],
        write_batch_size=16_384,
        store_schema=False,
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(
            {
                "meeplesim.job": job.id,
                "meeplesim.first_deal": str(chunk[0].first_deal + 1),
                "meeplesim.deals": str(chunk[0].deals),
                "meeplesim.checksum": _CHECKSUM_MARK + _BLANK,
            }
        )
    contents = bytearray(sink.getvalue())
    place = _checksum_place(contents)
    contents[place] = _checksum(contents, place)
    return contents


def _from_arrow(column: Any) -> Array:
    """Convert a column to numpy. Nulls come out as arbitrary numbers."""
    whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    kind = str(whole.type)
    data = whole.buffers()[1]
    if kind == "bool":
        values = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    else:
        values = np.frombuffer(data, kind)
    return values[whole.offset :][: len(whole)]


def _places(column: Any, names: Sequence[str]) -> Array:
    from pyarrow.compute import index_in

    return _from_arrow(index_in(column, value_set=_texts(names)))


def _opened(job: StoredJob, first_deal: int, contents: bytes) -> tuple[Any, int]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    place = _checksum_place(contents)
    if contents[place] != _checksum(contents, place):
        raise DamagedError("is damaged")
    file = pq.ParquetFile(pa.BufferReader(contents))
    labels = file.metadata.metadata
    if labels[b"meeplesim.job"].decode() != job.id:
        raise DamagedError("belongs to another run or job")
    if int(labels[b"meeplesim.first_deal"]) != first_deal + 1:
        raise DamagedError("holds other deals than its name says")
    return file, int(labels[b"meeplesim.deals"])


def deals_in(job: StoredJob, first_deal: int, contents: bytes) -> int:
    return _opened(job, first_deal, contents)[1]


def decode(job: StoredJob, first_deal: int, contents: bytes) -> list[Rows]:
    file, deals = _opened(job, first_deal, contents)
    stored = [name for name in _columns(job.setups) if name not in ("strategy", "won")]
    expected_rows = sum(deals * setup.games_per_deal * setup.players for setup in job.setups)
    if file.metadata.num_rows != expected_rows or not set(stored) <= set(file.schema.names):
        raise DamagedError("does not fit the manifest")
    table = file.read([*stored, "win"], use_threads=False)
    columns = {name: _from_arrow(table[name]) for name in stored if name != "role"}
    columns["won"] = _from_arrow(table["win"]) > 0

    chunk = []
    start = 0
    for setup in job.setups:
        shape = (deals, setup.games_per_deal, setup.players)
        seatings = np.array(setup.seatings, np.int32)
        values = np.empty((len(column_names(setup)), *reversed(shape)), np.int32)
        end = start + values[0].size
        for into, name in zip(values, column_names(setup), strict=True):
            if name == "strategy":
                into.T[:] = seatings[np.arange(first_deal, first_deal + deals) % len(seatings)]
            elif name == "role":
                into.T[:] = _places(table[name][start:end], setup.roles).reshape(shape)
            else:
                into.T[:] = columns[name][start:end].reshape(shape)
        metrics = {n: columns[n][start:end].reshape(shape).T for n in metric_columns(setup)}
        chunk.append(Rows(setup, first_deal, values, metrics))
        start = end
    return chunk
