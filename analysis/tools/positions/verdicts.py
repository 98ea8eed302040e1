"""An analysis of a game in sentences, in tables, and as data for the replay page."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.output.charts import Chart, Curves
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, side_by_side
from meeplesim._src.analysis.tools.positions.hindsight import CostlyMove, Hindsight, TurningPoint
from meeplesim._src.analysis.tools.watch.narrator import Frame
from meeplesim._src.analysis.tools.watch.text import Screen

_POINTS_IN_THE_TERMINAL = 10


def _whole_percent(share: float) -> int:
    """Round a share in the one way that both the sentences and the chart use."""
    return round(100 * share)


@dataclass(frozen=True)
class _Moment:
    """A turning point or a costly move."""

    number: int
    """The move that it ends with."""
    seat: int
    where: str
    remark: str

    @property
    def sentence(self) -> str:
        return f"{self.where}: {self.remark}"


class Verdicts:
    """The analysis as a seat may know it, or with everything open if `viewer` is None.

    `frames` are the game as that viewer was told it, so no secret gets into the words.
    """

    def __init__(self, found: Hindsight, viewer: int | None, frames: Iterable[Frame]) -> None:
        self._found = found
        self._viewer = viewer
        self._course = found.course(viewer)
        self._slips = found.costly(viewer)
        self._moves = {frame.move.number: frame.move for frame in frames if frame.move}

    def _move_in_words(self, number: int) -> str:
        move = self._moves[number]
        return f"Move {number} (seat {move.seat + 1}: {move.words})"

    def _turning(self, turn: TurningPoint) -> _Moment:
        was, now = (self._course.chances[at][turn.seat].value for at in (turn.before, turn.after))
        where = f"Moves {turn.before + 1} to {turn.after}"
        if turn.after == turn.before + 1:
            where = self._move_in_words(turn.after)
        way = "rises" if now > was else "falls"
        swing = f"from {_whole_percent(was)}% to {_whole_percent(now)}%"
        remark = f"seat {turn.seat + 1}'s chance {way} {swing}."
        return _Moment(turn.after, turn.seat, where, remark)

    def _costly(self, slip: CostlyMove) -> _Moment:
        remark = f"better was to {slip.better}, for {slip.loss} of winning chance."
        return _Moment(slip.number, slip.seat, self._move_in_words(slip.number), remark)

    def _moments(self) -> dict[str, list[_Moment]]:
        costly = "Costly moves" + ("" if self._viewer is None else f" of seat {self._viewer + 1}")
        return {
            "Turning points": [self._turning(turn) for turn in self._course.turns],
            costly: [self._costly(slip) for slip in self._slips],
        }

    @property
    def method(self) -> str:
        found = self._found
        if self._viewer is not None:
            whose = f"games imagined from what seat {self._viewer + 1} knows"
        elif len(self._course.judges) > 1:
            whose = "games imagined from what each seat knows, averaged over the seats"
        else:
            whose = "imagined games"
        text = (
            f"The chances come from {whose}. The computer player {found.rollout} plays them on "
            "in every seat. A costly move is judged by what its player knew, in percentage points "
            "(pp). Only moments that fresh games confirm are named, so small ones are missed."
        )
        if found.unweighed:
            text += f" The budget left {counted(found.unweighed, 'decision')} unweighed."
        return text

    def _chance_rows(self, every: int = 1) -> list[dict[str, Any]]:
        points = list(self._course.chances.items())
        return [
            {"after_move": at, "seat": seat + 1, "chance": chance}
            for at, chances in [*points[:-1:every], points[-1]]
            for seat, chance in enumerate(chances)
        ]

    def section(self) -> Section:
        course = self._course
        turns = [
            {"first_move": t.before + 1, "last_move": t.after, "seat": t.seat + 1}
            | {"change": t.change, "text": self._turning(t).sentence}
            for t in course.turns
        ]
        costly = [
            {"number": c.number, "seat": c.seat + 1, "text": self._moves[c.number].words}
            | {"better": c.better, "loss": c.loss}
            for c in self._slips
        ]
        series = {
            f"seat {seat + 1}": [(at, chances[seat]) for at, chances in course.chances.items()]
            for seat in range(len(course.chances[0]))
        }
        parts: list[ResultTable | Chart] = [
            Curves("chances", "Each seat's chance of winning", series, "move", "chance of winning"),
            ResultTable("chances", self._chance_rows()),
            ResultTable("turning_points", turns),
            ResultTable("costly_moves", costly),
        ]
        return Section("Where it was won", parts, self.method)

    def show(self, screen: Screen) -> None:
        rows = self._chance_rows(math.ceil(len(self._course.chances) / _POINTS_IN_THE_TERMINAL))
        screen.line()
        screen.line("Chances of winning", "bold")
        screen.table(side_by_side(rows, "seat", "chance", "seat {}"))
        for title, moments in self._moments().items():
            screen.line()
            screen.line(title, "bold")
            for sentence in [moment.sentence for moment in moments] or ["None was confirmed."]:
                screen.paragraph(sentence, lead="  ")
        screen.line()
        screen.paragraph(self.method, "dim")

    def for_page(self) -> dict[str, Any]:
        return {
            "points": [
                [at, [[_whole_percent(x) for x in (c.value, c.low, c.high)] for c in chances]]
                for at, chances in self._course.chances.items()
            ],
            "moments": [
                [title, [asdict(moment) for moment in moments]]
                for title, moments in self._moments().items()
            ],
            "method": self.method,
        }
