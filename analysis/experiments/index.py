"""experiments.json: which studies a folder holds, and where."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from meeplesim._src.analysis.conduct.plan import parsed
from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import write_text

INDEX = "experiments.json"
FORMAT, FORMAT_VERSION = "meeplesim-experiments", 1
_LONGEST_NAME = 40


def folder_name(study: str) -> str:
    """Return a folder name that is valid on any system, and differs for different studies."""
    plain = re.sub(r"[-_\s]+", "-", study.strip().lower())
    is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", plain)
    if re.fullmatch(rf"[a-z0-9][a-z0-9-]{{,{_LONGEST_NAME}}}", plain) and not is_device:
        return plain
    digest = hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub('[^a-z0-9]+', '-', plain).strip('-')[:_LONGEST_NAME]}_{digest}"


@dataclass
class Index:
    command: Literal["run", "review"]
    title: str
    seed: int
    command_line: str
    studies: list[str] = field(default_factory=list)
    """The studies that have been started, in order. Each is stored in its `folder_name`."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The optional studies that could not be done, with the reason for each."""
    notes: dict[str, Any] = field(default_factory=dict)
    partial: bool = True

    def save(self, folder: Path) -> None:
        head = {"format": FORMAT, "format_version": FORMAT_VERSION}
        write_text(folder / INDEX, json.dumps(head | asdict(self), indent=1) + "\n")


def read_index(folder: Path) -> Index | None:
    """Read a folder's index. Return None if the folder has none."""
    path = folder / INDEX
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise ValueError("another program's")
        if data["format_version"] <= FORMAT_VERSION:
            return parsed(Index, data)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged, or is not meeplesim's") from None
    raise InputError(
        f"{folder} is stored in format version {data['format_version']}, and meeplesim "
        f"{__version__} reads up to version {FORMAT_VERSION}; upgrade meeplesim to open it"
    )
