"""Finds the game that `replay` is asked for: in a stored run, or by a seed and a line-up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

from meeplesim._src.analysis.request.arguments import Request, listed
from meeplesim._src.analysis.tools.stored import offering
from meeplesim._src.analysis.tools.watch.picks import MERITS, Pick, Picking
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import located, paths_from
from meeplesim._src.sim.basics.spelling import match_name, parse_count
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.sim.run.threads import usable_cores
from meeplesim._src.sim.storage.differences import code_change
from meeplesim._src.sim.storage.reading import StoredRun

_USUAL_GAMES_TO_PICK_FROM = 10_000
_FOR_STORED_RUNS = ("load", "plain")


@dataclass(frozen=True)
class WantedGame:
    """Which game. All numbers count from 1."""

    number: int | None = None
    pick: str | None = None
    batch: int | None = None
    deal: int | None = None
    replicate: int | None = None
    games: int | None = None


@dataclass
class Source:
    """One game of a batch. Deals and replicates count from 0."""

    request: Request
    batch: Batch
    deal: int
    replicate: int
    arguments: dict[str, Any]
    """Those that make `replay` show this game again."""
    number: int | None = None
    pick: Pick | None = None
    stored_scores: list[int] | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        seating = self.batch.seatings[self.deal % len(self.batch.seatings)]
        return [self.batch.entrants[i].label for i in seating[self.replicate % len(seating)]]

    def match(self) -> Match:
        """At its start, with nobody seated."""
        return Match(self.batch.rules, self.batch.seed, self.deal, self.replicate)


def _numbered(request: Request, batch: Batch, number: int, arguments: dict[str, Any]) -> Source:
    deal, replicate = divmod(number - 1, batch.games_per_deal)
    return Source(request, batch, deal, replicate, arguments | {"number": number}, number)


def from_seed(game: Any, wanted: WantedGame, table: Mapping[str, Any]) -> Source:
    if wanted.batch:
        raise InputError("--batch is for a stored run")
    if wanted.games and not wanted.pick:
        raise InputError("--games is how many games --pick looks through, so it needs --pick")
    request = Request(
        game, **{**table, "fixed_seats": bool(wanted.deal or table.get("fixed_seats"))}
    )
    batch, arguments = request.batch(request.rules(request.only_count())), request.arguments()
    if wanted.deal:
        arguments |= {"fixed_seats": False, "deal": wanted.deal, "replicate": wanted.replicate}
        return Source(request, batch, wanted.deal - 1, (wanted.replicate or 1) - 1, arguments)
    if not wanted.pick:
        return _numbered(request, batch, wanted.number or 1, arguments)
    deals = batch.deals_for(wanted.games or _USUAL_GAMES_TO_PICK_FROM)
    (outcome,) = Runner(usable_cores()).run([Job(Picking(wanted.pick), (batch,), deals)])
    source = _numbered(request, batch, outcome.summary.number, arguments)
    source.pick = outcome.summary
    return source


def refuse_unless_stored(given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if value not in (None, False) and name not in _FOR_STORED_RUNS:
            raise InputError(f"a stored run says what was played, so it takes no {name}")


def stored_batch(stored: StoredRun, number: int, table: Mapping[str, Any]) -> tuple[Request, Batch]:
    setup = stored.setups[number]
    files = [Path(file).expanduser().absolute() for file in listed(table.get("load"))]
    with offering(stored, []), paths_from(stored.working_directory()):
        files = files or [Path(located(file)) for file in stored.study.arguments["load"]]
        request = Request(setup.game.name, load=files, plain=bool(table.get("plain")))
        entrants = tuple(request.make_entrants(label)[0] for label in setup.labels)
    request.needs_python = stored.study.needs_python
    # Every option as it was, since a default may have changed.
    known = {name: value for name, value in setup.rules.items() if name in request.game.options}
    rules = request.rules(setup.players, known)
    return request, Batch(rules, entrants, setup.seatings, setup.seed)


def from_run(directory: Any, wanted: WantedGame, table: Mapping[str, Any]) -> Source:
    refuse_unless_stored({**table, "deal": wanted.deal, "games": wanted.games})
    stored, batch_number = StoredRun(directory), wanted.batch or 1
    stored.job_of(batch_number)
    games, pick = stored.games(batch_number), None
    if (wanted.number or 1) > games:
        raise InputError(
            f"{stored.name} has {games:,} games there, and no game {wanted.number or 1}"
        )
    try:
        request, batch = stored_batch(stored, batch_number, table)
    except InputError as error:
        raise InputError(f"cannot replay {stored.name}: {error}") from None
    if wanted.pick:
        chunks = stored.chunks(batch_number)
        pick = reduce(add, (Picking(wanted.pick).summarise([rows]) for rows in chunks))
    arguments = {"game": str(stored.name), "batch": wanted.batch, "load": listed(table.get("load"))}
    source = _numbered(request, batch, pick.number if pick else wanted.number or 1, arguments)
    rows = stored.chunk_with(batch_number, source.deal)
    source.stored_scores = rows["score"][
        :, source.replicate, source.deal - rows.first_deal
    ].tolist()
    source.pick = pick
    if change := code_change(rows.setup, batch.setup):
        source.warnings.append(f"Since this run was stored, {change}.")
    if len(stored.setups) > 1 and not wanted.batch:
        source.warnings.append(f"This is batch 1 of {len(stored.setups)}; --batch picks another.")
    return source


def read_wanted(**given: Any) -> WantedGame:
    pick = given.pop("pick")
    counts = {name: parse_count(n, name) for name, n in given.items() if n is not None}
    if len({"number", "deal"} & counts.keys()) + (pick is not None) > 1:
        raise InputError("give only one of --number, --pick and --deal")
    if "replicate" in counts and "deal" not in counts:
        raise InputError("--replicate needs --deal")
    kind = None if pick is None else match_name(str(pick).replace("-", ""), MERITS, "pick")
    return WantedGame(pick=kind, **counts)
