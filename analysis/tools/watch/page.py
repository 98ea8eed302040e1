"""The replay page's data. Each zone is sent once, however many frames and views show it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from meeplesim._src.analysis.output.pictures import groups
from meeplesim._src.analysis.tools.positions.verdicts import Verdicts
from meeplesim._src.analysis.tools.watch.narrator import Frame, Narrator, outcome_sentence
from meeplesim._src.sim.parts.boards import Board
from meeplesim._src.sim.parts.picture import Piece, Zone
from meeplesim._src.sim.play.match import Match


class PageData:
    def __init__(self, names: Sequence[str], played: Match) -> None:
        self._names = names
        self._played = played
        self._numbers: dict[Piece | Zone, int] = {}
        self._parts: list[dict[str, Any]] = []
        self._boards: dict[Board, int] = {}
        self._views: list[dict[str, Any]] = []

    def _number(self, part: Piece | Zone) -> int:
        """The part's place in the page's list of pieces and zones."""
        number = self._numbers.get(part)
        if number is None:
            fields = {k: v for k, v in vars(part).items() if v is not None and v is not False}
            if isinstance(part, Zone):
                fields["pieces"] = [self._number(piece) for piece in part.pieces]
                if part.board:
                    fields["board"] = self._boards.setdefault(part.board, len(self._boards))
            if part.seat is not None:
                fields["seat"] = int(part.seat)
            number = self._numbers[part] = len(self._parts)
            self._parts.append(fields)
        return number

    def _screens(self, narrator: Narrator, frames: Iterable[Frame]) -> Iterator[dict[str, Any]]:
        """One for each frame, and one more for a round's scoring.

        A round's last picture shows the scores from before its scoring. So the sheets come on
        the next screen, where they take the place of the seats.
        """
        moves_made = 0
        for frame in frames:
            zones = narrator.picture(frame.position)
            move = frame.move
            moves_made = move.number if move else moves_made
            screen = {
                "round": frame.round,
                "movesMade": moves_made,
                "heading": frame.heading,
                "move": move and {"seat": move.seat, "words": move.words, "effects": move.effects},
                "toMove": frame.to_move,
                "isEnd": bool(frame.heading and frame.position.table.over),
                "areas": [
                    [[self._number(zone) for zone in group] for group in groups(zones, seat)]
                    for seat in (None, *range(len(self._names)))
                ],
            }
            yield screen
            if frame.scoring:
                sheets = [asdict(score) for score in frame.scoring]
                heading = frame.scoring_heading
                yield screen | {"heading": heading, "move": None, "scoring": sheets}

    def add_view(
        self, narrator: Narrator, frames: Iterable[Frame], verdicts: Verdicts | None
    ) -> None:
        self._views.append(
            {
                "seat": narrator.viewer,
                "screens": list(self._screens(narrator, frames)),
                "analysis": verdicts and verdicts.for_page(),
            }
        )

    def _result(self) -> dict[str, Any] | None:
        match = self._played
        if not match.over:
            return None
        return {
            "sentence": outcome_sentence(match, self._names),
            "scores": match.standings(),
            "winners": match.winners(),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "names": self._names,
            "parts": self._parts,
            "boards": [
                {"positions": each.positions, "adjacency": each.adjacency, "outline": each.outline}
                for each in self._boards
            ],
            "views": self._views,
            "result": self._result(),
        }
