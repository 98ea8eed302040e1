"""manifest.json: what a run plays, and how far it has got, as plain data."""

import json
import platform
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.play.jobs import Tag
from meeplesim._src.sim.results.setup import GameDescription, Setup

FILE = "manifest.json"
FORMAT, FORMAT_VERSION = "meeplesim-run", 1


def python_version() -> str:
    return ".".join(platform.python_version_tuple()[:2])


@dataclass
class StoredStudy:
    """What a study says of itself."""

    command: str
    arguments: dict[str, Any]
    """Plain data with which the command's function would do the same again."""
    needs_python: bool = False
    notes: dict[str, Any] = field(default_factory=dict)
    """Plain data that the study kept while it played."""
    skipped: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0.0
    partial: bool = False


@dataclass
class StoredJob:
    number: int
    id: str
    """Each of the job's chunks carries it, so that no other run's can pass for one."""
    first_batch: int
    setups: tuple[Setup, ...]
    tag: Tag
    deals: int
    """The planned number. A job that stops on a condition may finish with fewer."""
    chunk_deals: int
    deals_stored: int = 0
    finished: bool = False
    set_aside: bool = False
    """Planned before the run was extended, and not asked for again since."""
    has_no_chance: bool = False
    """Its deals were found to be the very same games."""

    @property
    def batches(self) -> range:
        return range(self.first_batch, self.first_batch + len(self.setups))

    @cached_property
    def batch_entries(self) -> list[dict[str, Any]]:
        return [
            {"batch": number, **vars(setup), "strategies": list(map(asdict, setup.strategies))}
            for number, setup in zip(self.batches, self.setups, strict=True)
        ]

    def describe_as(self, setups: tuple[Setup, ...]) -> None:
        """Replace the setups by equivalent ones, whose hashes a later resume can compare."""
        self.setups = setups
        vars(self).pop("batch_entries", None)

    def chunk_starts(self) -> range:
        return range(0, self.deals_stored, self.chunk_deals)


@dataclass
class Origin:
    """What wrote a run, and where the paths among its arguments start from."""

    toolkit_version: str = __version__
    python_version: str = field(default_factory=python_version)
    working_directory: str | None = None
    working_directory_from_run: str | None = None


@dataclass
class Manifest:
    study: StoredStudy
    origin: Origin
    jobs: list[StoredJob]


_JOB_KEYS = (
    "tag",
    "deals",
    "chunk_deals",
    "deals_stored",
    "finished",
    "set_aside",
    "has_no_chance",
)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a run cannot store {type(value).__name__}: it is not plain data")


def as_json(value: Any) -> str:
    return json.dumps(value, default=_unwrapped)


def _lines(manifest: Manifest) -> Iterator[str]:
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, **vars(manifest.origin)}
    head |= {each.name: getattr(manifest.study, each.name) for each in fields(StoredStudy)}
    for key, value in head.items():
        yield f' "{key}": {as_json(value)}'

    games: list[GameDescription] = []
    jobs = []
    batches = []
    for job in manifest.jobs:
        place = {"job": job.number, "id": job.id, "batches": list(job.batches)}
        jobs.append(place | {key: getattr(job, key) for key in _JOB_KEYS})
        for entry in job.batch_entries:
            if entry["game"] not in games:
                games.append(entry["game"])
            batches.append(entry | {"game": games.index(entry["game"])})
    # An entry a line keeps thousands of batches readable, and quick to write.
    for key, entries in (("jobs", jobs), ("batches", batches), ("games", map(asdict, games))):
        yield f' "{key}": [\n' + ",\n".join(f"  {as_json(entry)}" for entry in entries) + "\n ]"


def manifest_text(manifest: Manifest) -> str:
    return "{\n" + ",\n".join(_lines(manifest)) + "\n}\n"


def _with_tuples(values: Any) -> Any:
    """Options and parameters hold tuples, which JSON has turned into lists."""
    if isinstance(values, dict):
        return {name: _with_tuples(value) for name, value in values.items()}
    return tuple(map(_with_tuples, values)) if isinstance(values, list) else values


def _parsed(data: dict[str, Any]) -> Manifest:
    from pydantic import TypeAdapter

    games = TypeAdapter(list[GameDescription]).validate_python(data["games"])
    as_setup = TypeAdapter(Setup)
    as_job = TypeAdapter(StoredJob)
    setups = {
        entry["batch"]: as_setup.validate_python(
            _with_tuples(entry) | {"game": games[entry["game"]]}
        )
        for entry in data["batches"]
    }
    jobs = []
    for entry in data["jobs"]:
        its_setups = tuple(setups[number] for number in entry["batches"])
        place = {"number": entry["job"], "first_batch": entry["batches"][0], "setups": ()}
        job = replace(as_job.validate_python(entry | place), setups=its_setups)
        if not (job.chunk_deals > 0 and 0 <= job.deals_stored <= job.deals):
            raise ValueError("impossible counts")
        jobs.append(job)
    study = TypeAdapter(StoredStudy).validate_python(data)
    if not {"game", "seed", "players", "games"} <= study.arguments.keys():
        raise ValueError("arguments are missing")
    if not study.partial and all(job.set_aside for job in jobs):
        raise ValueError("a finished run has played something")
    return Manifest(study, TypeAdapter(Origin).validate_python(data), jobs)


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE
    try:
        data = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        reason = f"it has no {FILE}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a stored run: {reason}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged, or is not meeplesim's: it is not JSON") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"{folder} is not a stored run: its {FILE} is not meeplesim's")
    version = data.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{folder} is stored in format version {version}, and meeplesim {__version__} reads "
            f"up to version {FORMAT_VERSION}; upgrade meeplesim to open it"
        )
    try:
        if version != FORMAT_VERSION:
            raise ValueError("no such version")
        return _parsed(data)
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is damaged: an entry is missing or impossible") from error
