"""`replay`: one game, move by move, as text or as a page."""

import io
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Unpack

from meeplesim._src.analysis.conduct.failure import failure_report
from meeplesim._src.analysis.findings import provenance
from meeplesim._src.analysis.findings.players import unsuited_warnings
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import IN_PYTHON, refuse_unknown, seat_index
from meeplesim._src.analysis.request.declarations import PathLike, TableArguments
from meeplesim._src.analysis.tools.positions.chances import rollouts_for
from meeplesim._src.analysis.tools.positions.hindsight import Hindsight
from meeplesim._src.analysis.tools.positions.verdicts import Verdicts
from meeplesim._src.analysis.tools.watch.narrator import (
    Frame,
    Narrator,
    outcome_sentence,
    seat_titles,
)
from meeplesim._src.analysis.tools.watch.page import PageData
from meeplesim._src.analysis.tools.watch.sources import Source, from_run, from_seed, read_wanted
from meeplesim._src.analysis.tools.watch.text import Screen
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import writable_file
from meeplesim._src.sim.basics.spelling import folded, parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.games.catalogue import game_names
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.run.threads import interruptibly
from meeplesim._src.sim.storage.manifest import FILE
from meeplesim._src.strategies.lineup import StrategySpec

_MOST_MOVES = 50_000


class Replay(Result):
    """The result of `replay`."""

    seats = Tabled("Each seat's strategy and result.")
    moves = Tabled("Every move, in words.")
    scoring = Tabled("Each round's scoring, item by item.")
    chances = Tabled("With `analyse`: each seat's chance of winning after some of the moves.")
    turning_points = Tabled("With `analyse`: where a seat's chance changed most.")
    costly_moves = Tabled("With `analyse`: moves that lost chances, each with a better one.")
    game = Value[str]("The game's name.")
    players = Value[int]("The player count.")
    seed = Value[int]("That of the run.")
    number = Value[int]("The game's number in the rows.")
    deal = Value[int]("Its deal's number.")
    finished = Value[bool]("Whether it was played to its end.")
    as_stored = Value[bool | None]("For a stored run: whether it ended as the rows say.")
    command = Value[str]("The command line that reproduces it.")

    def __init__(self, source: Source, viewer: int | None) -> None:
        self._source, self._viewer = source, viewer
        self._moves = list[int]()
        self._failure: RunError | None = None
        self._hindsight: Hindsight | None = None
        self._match = match = interruptibly(source.match, in_python=source.batch.uses_python)
        self._names = seat_titles(source.labels, match)
        entrants = {entrant.label: entrant for entrant in source.batch.entrants}
        match.seat_players({seat: entrants[label] for seat, label in enumerate(source.labels)})
        interruptibly(self._play, in_python=match.uses_python)

    def _play(self) -> None:
        match = self._match
        try:
            while not match.over:
                if len(self._moves) == _MOST_MOVES:
                    raise RunError(f"the game is still going after {_MOST_MOVES:,} moves")
                match.apply(move := match.choose())
                self._moves.append(move)
        except RunError as error:
            self._failure = error

    def _analyse(self, rollout: StrategySpec | None, budget: int | None) -> None:
        source = self._source
        rollouts = rollouts_for(source.request, source.batch.rules, rollout)
        self._hindsight = Hindsight(
            source.match(), self._moves, rollouts, self._viewer, source.batch.seed, budget
        )
        source.arguments |= {"analyse": True, "budget": budget}
        source.arguments["rollout"] = None if rollout is None else rollouts.rollout.label

    @cached_property
    def _verdicts(self) -> Verdicts | None:
        return self._verdicts_for(self._viewer, self._telling[1])

    def _verdicts_for(self, viewer: int | None, frames: Iterable[Frame]) -> Verdicts | None:
        return Verdicts(self._hindsight, viewer, frames) if self._hindsight else None

    def _told(self, viewer: int | None) -> tuple[Narrator, list[Frame]]:
        narrator = Narrator(self._source.match(), viewer)
        return narrator, [narrator.now(), *(f for move in self._moves for f in narrator.make(move))]

    @cached_property
    def _telling(self) -> tuple[Narrator, list[Frame]]:
        return self._told(self._viewer)

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, which a copy can work out again."""
        return {name: value for name, value in vars(self).items() if not hasattr(Replay, name)}

    @property
    def _is_as_stored(self) -> bool | None:
        stored = self._source.stored_scores
        return None if stored is None else self._match.over and stored == self._match.standings()

    @property
    def _command(self) -> str:
        seat = None if self._viewer is None else self._viewer + 1
        return command_line("replay", self._source.arguments | {"seat": seat}, ["game"])

    def _json_values(self) -> dict[str, Any]:
        source = self._source
        return {
            "game": self._match.game.name,
            "players": len(self._names),
            "seed": source.batch.seed,
            "number": source.number,
            "deal": source.deal + 1,
            "finished": self._match.over,
            "as_stored": self._is_as_stored,
            "command": self._command,
        }

    def _tables(self, frames: Iterable[Frame]) -> list[ResultTable]:
        moves, scoring = [], []
        for frame in frames:
            if move := frame.move:
                where = {"number": move.number, "round": frame.round, "seat": move.seat + 1}
                moves.append(where | {"move": move.move, "text": move.text})
            scoring += [
                {"round": frame.round, "seat": score.seat + 1, "item": text, "points": points}
                for score in frame.scoring
                for text, points in score.items
            ]
        scores, winners = self._match.standings(), self._match.winners() * self._match.over
        seats = [
            {"seat": seat + 1, "name": label, "score": scores[seat], "won": seat in winners}
            for seat, label in enumerate(self._source.labels)
        ]
        return [
            ResultTable("seats", seats, headings={"name": "strategy"}),
            ResultTable("moves", moves, "Moves", hidden=["move"]),
            ResultTable("scoring", scoring, in_terminal=False),
        ]

    def _compose(self) -> Document:
        source, match, warnings = self._source, self._match, list(self._source.warnings)
        warnings += unsuited_warnings([source.batch.setup])
        if self._is_as_stored is False:
            stored = ", ".join(map(str, source.stored_scores or ()))
            warnings.append(
                f"The code has changed: the stored game ended {stored}, unlike this one."
            )
        findings = [outcome_sentence(match, self._names)] * match.over
        findings += [source.pick.sentence()] if source.pick else []
        findings += ["These are the stored row's scores."] if self._is_as_stored else []
        which = f"game {source.number:,}" if source.number else f"deal {source.deal + 1:,}"
        view = "everything open" if self._viewer is None else f"as seat {self._viewer + 1} sees it"
        setups, command = [source.batch.setup], self._command
        command += IN_PYTHON * source.request.needs_python
        sections = [Section("The game", self._tables(self._telling[1]))]
        sections += [self._verdicts.section()] if self._verdicts else []
        return Document(
            f"{match.game.title}: {which}",
            f"{players_text(len(self._names))}; seed {source.batch.seed}; {view}.",
            warnings,
            findings,
            sections,
            provenance.assumed_rules(setups),
            [*provenance.assumed_line(setups), f"Reproduce: {command}"],
            source.batch.seed,
            command,
            source=f"{match.game.title}, {players_text(len(self._names))}. One game, seed "
            f"{source.batch.seed}, by computer players ({', '.join(setups[0].labels)}).",
        )

    def _show(self, file: IO[str]) -> None:
        document, screen, (narrator, frames) = (
            self._document,
            Screen(file, self._names),
            self._telling,
        )
        screen.line(document.title, "bold")
        screen.line(document.subtitle)
        for frame in frames:
            screen.frame(frame)
            if frame.heading and not frame.position.table.over:
                screen.picture(narrator.picture(frame.position))
                screen.line()
        if self._match.over:
            screen.standings(self._match.standings())
        for finding in document.findings:
            screen.paragraph(finding)
        if self._verdicts:
            self._verdicts.show(screen)
        screen.line()
        for line in document.footer:
            screen.line(line, "dim")

    def __repr__(self) -> str:
        self._show(text := io.StringIO())
        return text.getvalue().rstrip()

    def to_html(self) -> str:
        """The page that draws the table. Made for one seat, it holds nothing that others hide."""
        from meeplesim._src.analysis.output.html import render

        page = PageData(self._names, self._match)
        other_views = range(len(self._names)) if self._viewer is None else ()
        for narrator, frames in [self._telling, *map(self._told, other_views)]:
            page.add_view(narrator, frames, self._verdicts_for(narrator.viewer, frames))
        return render(
            "replay.html",
            document=self._document,
            about=f"{players_text(len(self._names))}; seed {self._source.batch.seed}.",
            data=page.to_dict(),
            is_analysed=self._hindsight is not None,
            failure=str(self._failure or "").partition("\n")[0],
        )


def _is_stored_run(source: str | Game | PathLike) -> bool:
    if not isinstance(source, str):
        return not isinstance(source, Game)
    with suppress(OSError):
        is_game = folded(source) in map(folded, game_names())
        return (Path(source) / FILE).exists() or (not is_game and "/" in source.replace("\\", "/"))
    return False


def replay(
    source: str | Game | PathLike,
    *,
    number: int | str | None = None,
    pick: str | None = None,
    batch: int | str | None = None,
    deal: int | str | None = None,
    replicate: int | str | None = None,
    seat: int | str | None = None,
    games: int | float | str | None = None,
    report: PathLike | None = None,
    analyse: bool = False,
    rollout: StrategySpec | None = None,
    budget: int | float | str | None = None,
    **table: Unpack[TableArguments],
) -> Replay:
    """Play one game again, from a stored run's folder or from a game, a seed and a line-up.

    `replay("my-run", pick="comeback", report="game.html")`, `replay(game, seed=1)`

    `source` is the folder or the game. `number` is the rows' `game`, in a stored study's `batch`.
    Or `pick` is "closest", "blowout" or "comeback", among so many `games` if none are stored. Or
    `deal` and `replicate` name a game with the strategies seated as given. With `seat`, only what
    that seat may know is told.

    `analyse` adds each seat's chances through the game, its turning points and its costly moves.
    They come from about `budget` imagined games, which the strategy `rollout` plays on.
    """
    refuse_unknown(table, TableArguments.__annotations__)
    if not analyse and (rollout is not None or budget is not None):
        raise InputError("--rollout and --budget are for --analyse")
    imagined = None if budget is None else parse_count(budget, "budget")
    wanted = read_wanted(
        number=number, pick=pick, batch=batch, deal=deal, replicate=replicate, games=games
    )
    page = None if report is None else writable_file(report, "the report")
    found = (from_run if _is_stored_run(source) else from_seed)(source, wanted, table)
    result = Replay(found, None if seat is None else seat_index(seat, found.batch.rules.players))
    if analyse and not result._failure:
        result._analyse(rollout, imagined)
    if page is not None:
        result.save_report(page)
    if failure := result._failure:
        if isinstance(failure, GameError):
            failure.args = (failure_report(failure, None),)
        failure.result = result
        raise failure
    return result
