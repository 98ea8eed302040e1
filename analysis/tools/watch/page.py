"""The replay page's data. Each zone is sent once, however many frames and views show it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from meeplesim._src.analysis.output.pictures import groups
from meeplesim._src.analysis.tools.watch.narrator import Frame, Narrator
from meeplesim._src.sim.parts.picture import Piece, Zone


class PageData:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._numbers: dict[Piece | Zone, int] = {}
        self._parts: list[dict[str, Any]] = []
        self._views: list[dict[str, Any]] = []

    def _number(self, part: Piece | Zone) -> int:
        """The part's place in the page's list of pieces and zones."""
        number = self._numbers.get(part)
        if number is None:
            fields = {k: v for k, v in vars(part).items() if v is not None and v is not False}
            if isinstance(part, Zone):
                fields["pieces"] = [self._number(piece) for piece in part.pieces]
            if part.seat is not None:
                fields["seat"] = int(part.seat)
            number = self._numbers[part] = len(self._parts)
            self._parts.append(fields)
        return number

    def _frame(self, narrator: Narrator, frame: Frame) -> dict[str, Any]:
        zones, move = narrator.picture(frame.position), frame.move
        return {
            "round": frame.round,
            "heading": frame.heading,
            "move": move and [move.number, move.seat, move.words, move.effects],
            "scoring": [asdict(score) for score in frame.scoring],
            "toMove": frame.to_move,
            "areas": [
                [[self._number(zone) for zone in group] for group in groups(zones, seat)]
                for seat in (None, *range(len(self._names)))
            ],
        }

    def add_view(self, narrator: Narrator, frames: Iterable[Frame]) -> None:
        told = [self._frame(narrator, frame) for frame in frames]
        self._views.append({"seat": narrator.viewer, "frames": told})

    def to_dict(self) -> dict[str, Any]:
        return {"names": self._names, "parts": self._parts, "views": self._views}
