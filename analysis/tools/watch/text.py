"""A game's moves and scoring in the terminal."""

from collections.abc import Sequence

from meeplesim._src.analysis.output import tables
from meeplesim._src.analysis.output.pictures import PictureWriter
from meeplesim._src.analysis.tools.watch.narrator import Frame, Move, SeatScore


class Screen(PictureWriter):
    """Writes a game to a terminal or a file."""

    def move(self, move: Move) -> None:
        self.paragraph(move.text, lead=f"{move.number:4}  Seat {move.seat + 1}: ")

    def _seat_score(self, score: SeatScore) -> None:
        standing = "" if score.standing is None else f" ({score.standing} if the game ended now)"
        self.line(f"{self._names[score.seat]}: {score.points:+}, total {score.total}{standing}")
        for text, points in score.items:
            self.paragraph(text, lead=f"{'' if points is None else f'{points:+}':>6}  ")

    def frame(self, frame: Frame) -> None:
        """All but its picture."""
        if frame.heading:
            self.line()
            self.line(frame.heading, "bold")
        if frame.move:
            self.move(frame.move)
        if frame.scoring:
            self.line()
            self.line(frame.scoring_heading, "bold")
        for score in frame.scoring:
            self._seat_score(score)

    def table(self, table: tables.ResultTable) -> None:
        self._page.table(table)

    def standings(self, scores: Sequence[int]) -> None:
        for seat in sorted(range(len(scores)), key=lambda each: -scores[each]):
            self.line(f"{scores[seat]:6}  {self._names[seat]}")
