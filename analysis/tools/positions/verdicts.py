"""An analysis of a game in sentences, in tables, and as data for the replay page."""

from collections.abc import Iterable
from typing import Any

from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.output.charts import Chart, Curves
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, side_by_side
from meeplesim._src.analysis.tools.positions.hindsight import CostlyMove, Hindsight, TurningPoint
from meeplesim._src.analysis.tools.watch.narrator import Frame
from meeplesim._src.analysis.tools.watch.text import Screen

_POINTS_IN_THE_TERMINAL = 10


class Verdicts:
    """`frames` are the game as the analysis's viewer was told it, so no secret gets into words."""

    def __init__(self, found: Hindsight, frames: Iterable[Frame]) -> None:
        self._found = found
        self._moves = {frame.move.number: frame.move for frame in frames if frame.move}

    def _turning(self, turn: TurningPoint) -> str:
        was, now = (self._found.chances[at][turn.seat].value for at in (turn.before, turn.after))
        move, when = self._moves[turn.after], f"Moves {turn.before + 1} to {turn.after}"
        if turn.after == turn.before + 1:
            when = f"Move {turn.after} (seat {move.seat + 1}: {move.words})"
        way = "rises" if now > was else "falls"
        swing = f"from {was:.0%} to {now:.0%}, {turn.change}"
        return f"{when}: seat {turn.seat + 1}'s chance {way} {swing}."

    def _costly(self, slip: CostlyMove) -> str:
        made = f"Move {slip.number} (seat {slip.seat + 1}: {self._moves[slip.number].words})"
        return f"{made}: better was to {slip.better}, by {slip.loss}."

    def _moments(self) -> dict[str, list[tuple[int, int, str]]]:
        """By kind: the move that each ends with, its seat and its sentence."""
        found = self._found
        return {
            "Turning points": [(t.after, t.seat, self._turning(t)) for t in found.turns],
            "Costly moves": [(c.number, c.seat, self._costly(c)) for c in found.costly],
        }

    @property
    def method(self) -> str:
        found = self._found
        whose = "each seat's own view, so they need not add up to 100%"
        if found.viewer is not None:
            whose = f"seat {found.viewer + 1}'s view"
        text = (
            f"The chances are those with {found.rollout} in every seat from there on, in games "
            f"imagined from {whose}. Only moments that fresh games confirm are named, so small "
            "ones are missed."
        )
        if found.unweighed:
            text += f" The budget left {counted(found.unweighed, 'decision')} unweighed."
        return text

    def _chance_rows(self, every: int = 1) -> list[dict[str, Any]]:
        points = list(self._found.chances.items())
        return [
            {"after_move": at, "seat": seat + 1, "chance": chance}
            for at, chances in [*points[:-1:every], points[-1]]
            for seat, chance in enumerate(chances)
        ]

    def section(self) -> Section:
        found = self._found
        turns = [
            {"first_move": t.before + 1, "last_move": t.after, "seat": t.seat + 1}
            | {"change": t.change, "text": self._turning(t)}
            for t in found.turns
        ]
        costly = [
            {"number": c.number, "seat": c.seat + 1, "text": self._moves[c.number].words}
            | {"better": c.better, "loss": c.loss}
            for c in found.costly
        ]
        series = {
            f"seat {seat + 1}": [(at, chances[seat]) for at, chances in found.chances.items()]
            for seat in range(len(found.chances[0]))
        }
        parts: list[ResultTable | Chart] = [
            Curves("chances", "Each seat's chance of winning", series, "move", "chance of winning"),
            ResultTable("chances", self._chance_rows()),
            ResultTable("turning_points", turns),
            ResultTable("costly_moves", costly),
        ]
        return Section("Where it was won", parts, self.method)

    def show(self, screen: Screen) -> None:
        rows = self._chance_rows(-(-len(self._found.chances) // _POINTS_IN_THE_TERMINAL))
        screen.line()
        screen.line("Chances of winning", "bold")
        screen.table(side_by_side(rows, "seat", "chance", "seat {}"))
        for title, moments in self._moments().items():
            screen.line()
            screen.line(title, "bold")
            for sentence in [sentence for *_, sentence in moments] or ["None was confirmed."]:
                screen.paragraph(sentence, lead="  ")
        screen.line()
        screen.paragraph(self.method, "dim")

    def for_page(self) -> dict[str, Any]:
        return {
            "points": [
                [at, [[round(x, 3) for x in (c.value, c.low, c.high)] for c in chances]]
                for at, chances in self._found.chances.items()
            ],
            "moments": list(self._moments().items()),
            "method": self.method,
        }
