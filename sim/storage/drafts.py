"""Drafts in a run's folder. A cluster's worker that can reach the folder leaves its chunks there,
and the one writer renames them in order."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from meeplesim._src.sim.basics.paths import draft_name
from meeplesim._src.sim.storage.chunks import FOLDER

DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")

Contents: TypeAlias = bytearray | str
"""A chunk's file, or the name of the draft that holds it."""


@dataclass(frozen=True)
class Dropbox:
    """A draft of a random name, which exists while a run is open. Whoever sees it shares the disk,
    and not merely a folder's name."""

    mark: str

    def leave(self, contents: bytearray) -> Contents:
        """Where the folder is out of reach, or full, the contents travel with the summary."""
        draft = Path(self.mark).with_name(draft_name())
        with suppress(OSError):
            if Path(self.mark).exists():
                draft.write_bytes(contents)
                if Path(self.mark).exists():
                    return draft.name
        with suppress(OSError):
            draft.unlink()
        return contents


def sweep_up(folder: Path) -> None:
    for path in (*folder.glob(".*.part"), *folder.glob(f"{FOLDER}/.*.part")):
        if DRAFT.fullmatch(path.name):
            path.unlink(missing_ok=True)
