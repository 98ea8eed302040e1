"""Runs the checks, and says which failed, with the game that shows it."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Unpack

from meeplesim._src.analysis.findings.provenance import skipped_warnings
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import ResultTable, side_by_side
from meeplesim._src.analysis.request.arguments import Request, worker_count
from meeplesim._src.analysis.request.declarations import TableArguments
from meeplesim._src.analysis.tools.check import of_games, of_secrets, of_strategies
from meeplesim._src.analysis.tools.check.trial import FaultError, Trial
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.run.threads import interruptibly
from meeplesim._src.strategies.catalogue import users_strategies

_USUAL_GAMES = 1000
Checks = Mapping[str, Callable[[Trial], None]]


def _trial(request: Request, rules: Rules, lineup: list[Entrant], games: int | None) -> Trial:
    batch = request.batch(rules, lineup)
    # By default a slow strategy gets about as much time as a quick one.
    usual = min(batch.deals_for(_USUAL_GAMES), batch.chunk_deals)
    skilled = None if request.entrants == lineup else request.batch(rules)
    return Trial(batch, batch.deals_for(games) if games else usual, skilled)


def _fault(run: Callable[[Trial], None], trial: Trial) -> FaultError | None:
    try:
        interruptibly(partial(run, trial), in_python=trial.batch.uses_python)
    except FaultError as fault:
        return fault
    except GameError as error:
        deal, replicate, _ = error.moment
        found = FaultError(str(error), deal * trial.batch.games_per_deal + replicate + 1)
        found.is_overflow = error.is_overflow
        return found
    return None


def _command(request: Request, batch: Batch, number: int) -> str:
    """The command that shows a game."""
    again = request.arguments() | {"players": batch.rules.players, "number": number}
    again["strategies"] = [entrant.label for entrant in batch.entrants]
    return command_line("replay", again, ["game"])


def _outcomes(request: Request, trial: Trial, checks: Checks) -> Iterator[dict[str, Any]]:
    passed, first = set[str](), next(iter(checks))
    first_fault = _fault(checks[first], trial)
    # A number that does not fit ends its game, so that check fails before any other can run.
    is_overflow = first_fault and first_fault.is_overflow and "overflow" in checks
    opening = "overflow" if is_overflow else first
    for name, run in checks.items():
        can_run = name == opening or of_games.NEEDS.get(name, first) in passed
        fault = first_fault if name == opening else _fault(run, trial) if can_run else None
        if can_run and not fault:
            passed.add(name)
        number, batch = (fault.number, fault.batch) if fault else (0, None)
        yield {
            "check": name,
            "players": trial.batch.rules.players,
            "result": "failed" if fault else "passed" if can_run else "not run",
            "problem": str(fault or ""),
            "command": _command(request, batch or trial.batch, number) if number else "",
            "meaning": inspect.getdoc(run),
        }


class Check(Result):
    """The result of `check`."""

    checks = Tabled("Each check, and what came of it.")
    passed = Value[bool]("Whether none failed.")
    game = Value[str]("The game's name.")
    seed = Value[int]("With it, the same games are checked.")

    def __init__(self, request: Request, rows: list[dict[str, Any]], doubts: list[str]) -> None:
        self._request, self._rows, self._doubts = request, rows, doubts

    def _json_values(self) -> dict[str, Any]:
        passed = all(row["result"] == "passed" for row in self._rows)
        return {"game": self._request.game.name, "seed": self._request.seed, "passed": passed}

    def _compose(self) -> Document:
        failures: dict[tuple[str, str], dict[str, Any]] = {}
        for row in self._rows:
            if row["result"] == "failed":
                failures.setdefault((row["subject"], row["check"]), row)
        findings = [
            f"{row['subject']} fails {row['check']} ({row['players']} players): {row['problem']}."
            for row in failures.values()
        ]
        keys = ("subject", "check", "meaning", "players", "result")
        readable = [{key: row[key] for key in keys} for row in self._rows]
        shown = side_by_side(readable, "players", "result", "{} players")
        return Document(
            f"{self._request.game.title}: checks",
            f"Seed {self._request.seed}.",
            [*skipped_warnings(self._request.skipped), *self._doubts],
            findings or ["Every check passed."],
            [Section("Checks", [ResultTable("checks", self._rows, shown_as=shown)])],
            footer=[
                f"To see {row['check']} fail: {row['command']}"
                for row in failures.values()
                if row["command"]
            ],
        )


def check(
    game: str | Game,
    *,
    games: int | float | str | None = None,
    workers: int | None = None,
    **table: Unpack[TableArguments],
) -> Check:
    """Try a game, or `strategies`, for faults; by default at every player count.

    `check(game, strategies=[mine]).passed`

    Without `strategies`, it checks the game and any loaded strategies for it. `workers` is the
    most threads to use, and the checks never need more than one.
    """
    worker_count(workers)
    table["players"] = table.get("players") or "all"
    request, rows = Request(game, **table), []
    count = None if games is None else parse_count(games)
    (random,) = request.make_entrants("random")
    subjects: list[tuple[str, list[Entrant], Checks]] = []
    if not request.named_entrants:
        audited = {"cards": of_games.cards_are_conserved} if request.game.audit else {}
        secret = {"secrets": of_secrets.are_kept} if of_secrets.secrets_of(request.game) else {}
        subjects.append((request.game.name, [random], {**of_games.CHECKS, **audited, **secret}))
    for entrant in request.named_entrants or request.make_entrants(users_strategies(request.game)):
        # Random opponents lead to positions that good ones never would.
        subjects.append((entrant.label, [entrant, random], of_strategies.CHECKS))
    each_count = request.at_each_count(request.rules)
    doubts: dict[str, str] = {}
    for subject, lineup, checks in subjects:
        for rules in each_count:
            trial = _trial(request, rules, lineup, count)
            rows += [{"subject": subject} | row for row in _outcomes(request, trial, checks)]
            doubts = trial.warnings | doubts
    if request.plain and not request.named_entrants and not request.game.built_in:
        doubts["plain"] = "--plain plays few games, so it misses faults that a compiled check finds"
    return Check(request, rows, [f"In {request.game.name}, {each}." for each in doubts.values()])
