"""Fits the players to each set of rules, several times over, for `--retune` and `--retrain`.

Within a repeat, every set of rules gets the same budget and the same seed, so equal rules get equal
players. A stored run keeps the players found, not the games that found them.
"""

import hashlib
import json
import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import product

from meeplesim._src.analysis.adapt.adapting import USUAL_RETRAINING, Adapting
from meeplesim._src.analysis.adapt.optimiser import free_parameters, retuned
from meeplesim._src.analysis.adapt.training import player_file_of, seated, trained
from meeplesim._src.analysis.request.arguments import Request, StudyRequest, seed_for
from meeplesim._src.analysis.stats.repeats import Repeating
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import replacing
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.player_file import read_player
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, SetbackError
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.sim.storage.manifest import FILE
from meeplesim._src.sim.storage.writing import Store
from meeplesim._src.strategies.catalogue import master_file

_FIRST_REPEAT = 1000
"""The first stream of seeds for repeats. It lies beyond the streams that tuning uses."""
_KEEPING = threading.Lock()


def _seed_of(repeat: int, seed: int) -> int:
    return seed_for(seed, _FIRST_REPEAT + repeat) if repeat else seed


def has_learned(entrants: Iterable[Entrant]) -> bool:
    return any(map(player_file_of, entrants))


def can_adapt(adapting: Adapting | None, entrants: Sequence[Entrant]) -> bool:
    if adapting is None:
        return False
    return adapting.retrain or has_learned(entrants) or any(map(free_parameters, entrants))


def _file_name(batch: Batch, budget: int, seed: object, suffix: str) -> str:
    """Name a file by a hash of all that its players depend on, so that no stale one is reused."""
    setup = batch.setup
    causes = (setup.game.code_hash, setup.rules, setup.strategies, setup.seatings[0], budget, seed)
    return f"players/{hashlib.sha256(repr(causes).encode()).hexdigest()[:32]}.{suffix}"


@contextmanager
def _unrecorded(runner: Runner) -> Iterator[None]:
    """Keep the games that are played inside this block out of the stored run and its outcomes."""
    store = runner.store
    outcomes = runner.outcomes
    runner.store = None
    runner.outcomes = []
    try:
        yield
    finally:
        runner.store, runner.outcomes = store, outcomes


def _keep(store: Store, name: str, contents: bytes) -> None:
    store.has_advanced = True
    if not (store.folder / FILE).exists():  # from here on there is something to resume
        store.save()
    try:
        with replacing(store.folder / name) as draft:
            draft.parent.mkdir(exist_ok=True)
            draft.write_bytes(contents)
    except RunError as error:
        raise SetbackError(str(error)) from error


def _tuned(runner: Runner, batch: Batch, budget: int, seed: int) -> Batch:
    store = runner.store
    name = _file_name(batch, budget, seed, "json")
    if store is not None:
        with suppress(OSError, ValueError, TypeError, AttributeError):  # then it is tuned again
            kept = zip(batch.entrants, json.loads((store.folder / name).read_bytes()), strict=True)
            return replace(batch, entrants=tuple(each.changed(found) for each, found in kept))
    seating = batch.seatings[0][0]
    with _unrecorded(runner):
        lineup = retuned(runner, batch.rules, [batch.entrants[i] for i in seating], budget, seed)
    entrants = tuple(lineup[seating.index(index)] for index in range(len(batch.entrants)))
    if store is not None:
        found = [
            {name: value for name, value in new.given.items() if name not in old.given}
            for old, new in zip(batch.entrants, entrants, strict=True)
        ]
        _keep(store, name, json.dumps(found).encode())
    return replace(batch, entrants=entrants)


def kept_player(
    request: Request,
    runner: Runner,
    rules: Rules,
    start: Entrant | None,
    causes: object,
    train: Callable[[], Attachment],
) -> Entrant:
    """Return the player that `train` gives. A stored run keeps it, so `resume` need not train.

    `causes` is all that the player depends on, besides the rules and its start.
    """
    if (store := runner.store) is None:
        return seated(rules.game, train(), start)
    batch = request.batch(rules, [start] if start else request.make_entrants("random"))
    name = _file_name(batch, 0, causes, "npz")
    with suppress(OSError, InputError):  # then it is trained again
        read_player(file := Attachment((store.folder / name).read_bytes()), rules.game)
        return seated(rules.game, file, start)
    file = train()
    with _KEEPING:
        _keep(store, name, file.content)
    return seated(rules.game, file, start)


def prepare_to_train(request: Request, others: Iterable[Game] = ()) -> None:
    """Make the line-up the one player that training starts from: the `-s`, or else `master`.

    `master` cannot play a copy of its game, and every set of rules must get the same start.
    """
    if has_learned(request.entrants):
        return
    if len({entrant.label for entrant in request.entrants}) > 1:
        raise InputError(
            "--retrain puts one trained player in every seat, so give at most one -s, to start from"
        )
    is_one_game = all(game is request.game for game in others)
    if not request.named_entrants and is_one_game and master_file(request.game):
        request.entrants = request.make_entrants("master")


def _retrained(request: Request, runner: Runner, batch: Batch, budget: int, seed: int) -> Batch:
    """Train each learned player further. A line-up without any becomes one trained player."""

    def trained_from(start: Entrant) -> Entrant:
        train = partial(trained, batch.rules, start, budget, seed, runner.workers)
        return kept_player(request, runner, batch.rules, start, (budget, seed), train)

    if not has_learned(batch.entrants):
        return replace(batch, entrants=(trained_from(batch.entrants[0]),))
    entrants = list(batch.entrants)
    for place, entrant in enumerate(entrants):
        if player_file_of(entrant):
            noise = {name: value for name, value in entrant.given.items() if name == "noise"}
            entrants[place] = trained_from(entrant).changed(noise)
    return replace(batch, entrants=tuple(entrants))


def adapted(
    request: Request, runner: Runner, adapting: Adapting, batches: Sequence[Batch], seed: int
) -> list[list[Batch]]:
    """Fit each batch's players to its rules, once for each repeat. Returns `[batch][repeat]`."""
    sets = "one set" if len(batches) == 1 else f"each of {len(batches):,} sets"
    notices.say(f"Adapting the players to {sets} of rules, by {adapting}.")
    seeds = [_seed_of(repeat, seed) for repeat in range(adapting.repeats)]
    count = len(batches) * len(seeds)
    budget = adapting.budget
    if adapting.retrain:
        found = [[batch] * len(seeds) for batch in batches]
    else:
        with runner.progress(count * budget, "Tuning"):
            found = [[_tuned(runner, batch, budget, each) for each in seeds] for batch in batches]
        rules_differ = len({repr(batch.setup.rules) for batch in batches}) > 1
        if not (rules_differ and has_learned(batches[0].entrants)):
            return found
        budget = USUAL_RETRAINING.budget  # tuning has left the learned players as they were
    with notices.progress(count * budget, "Training") as show:
        for done, (repeats, repeat) in enumerate(product(found, range(len(seeds))), start=1):
            repeats[repeat] = _retrained(request, runner, repeats[repeat], budget, seeds[repeat])
            show(done * budget)
    return found


def repeated(
    purpose: Repeating, batches: Sequence[Sequence[Batch]], games: int
) -> list[Job[Repeating]]:
    """Return a job for each repeat of `batches[batch][repeat]`. The repeats share the games."""
    jobs = []
    repeats = len(batches[0])
    for repeat, together in enumerate(zip(*batches, strict=True)):
        dealt = tuple(replace(each, seed=_seed_of(repeat, each.seed)) for each in together)
        deals = dealt[0].deals_for(math.ceil(games / repeats))
        jobs.append(Job(replace(purpose, repeat=repeat, repeats=repeats), dealt, deals))
    return jobs


def run_adapted(
    request: StudyRequest,
    runner: Runner,
    adapting: Adapting | None,
    jobs: Sequence[Job[Repeating]],
    second_level_jobs: Sequence[Job[Repeating]] = (),
) -> None:
    """Adapt the jobs' players, if that was asked for and is possible, and play every repeat.

    The second level of skill is adapted only if it is a learned player.
    """

    def repeats_of(jobs: Sequence[Job[Repeating]], how: Adapting | None) -> list[Job[Repeating]]:
        batches = [batch for job in jobs for batch in job.batches]
        if how is None or not can_adapt(how, [e for batch in batches for e in batch.entrants]):
            return list(jobs)
        found = iter(adapted(request, runner, how, batches, request.fresh_seed(0)))
        return [
            each
            for job in jobs
            for each in repeated(job.purpose, [next(found) for _ in job.batches], request.games)
        ]

    second_adapting = None
    if second_level_jobs and has_learned(second_level_jobs[0].batches[0].entrants):
        second_adapting = adapting if adapting and adapting.retrain else USUAL_RETRAINING
    runner.run([*repeats_of(jobs, adapting), *repeats_of(second_level_jobs, second_adapting)])
