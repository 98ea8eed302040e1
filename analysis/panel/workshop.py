"""Trains and measures a panel's players side by side, on all the cores or on a cluster.

Each training and each measurement has a seed of its own, so where it runs changes only the speed.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias, TypeVar
from zlib import crc32

from meeplesim._src.analysis.adapt.players import kept_player
from meeplesim._src.analysis.adapt.training import Course, arena_with
from meeplesim._src.analysis.request.arguments import StudyRequest, seed_for
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import Arena, Habit, Tally
from meeplesim._src.sim.learn.trainer import Goal
from meeplesim._src.sim.run.runner import Runner

Item = TypeVar("Item")
Done = TypeVar("Done")
Guard: TypeAlias = Callable[[Arena], AbstractContextManager[Arena]]
"""Holds an arena while it is in use, and closes it afterwards."""

_LEARNED_EFFORT = 8
_PYTHON_EFFORT = 1000
_FEWEST_GAMES = 60
_SECONDS_BETWEEN_LOOKS = 0.1
_COMPILING = threading.Lock()
"""Setting up an arena may compile, and the user is told of one compilation at a time."""


def effort_of(entrant: Entrant) -> float:
    """The rough cost of its decisions, against a heuristic's."""
    effort = float(entrant.effort)
    return effort * _PYTHON_EFFORT if entrant.uses_python else effort


def affordable_games(games: int, entrants: Sequence[Entrant]) -> int:
    """So many games, or fewer if one of the players is slower than a learned player."""
    slowing = max(1, *(effort_of(each) / _LEARNED_EFFORT for each in entrants))
    return max(int(games / slowing), min(games, _FEWEST_GAMES))


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    origin: str
    """Where it comes from, in a few words."""
    entrant: Entrant


def _train(
    rules: Rules,
    start: Entrant | None,
    seed: int,
    games: int,
    against: Sequence[Entrant],
    goal: Goal | None,
    threads: int = 0,
    guard: Guard = closing,
) -> Attachment:
    with _COMPILING:
        course = Course(rules, start, seed, threads, against=against, goal=goal)
    with guard(course.arena):
        for _ in course.learn(games):
            pass
        if goal is None:  # a challenger's earlier checkpoints do not keep to its goal
            course.keep_strongest(max(games // 100, _FEWEST_GAMES))
        return Attachment(course.player().as_bytes())


def _measure(
    rules: Rules,
    player: Entrant,
    seed: int,
    games: int,
    rivals: Sequence[Entrant],
    habit: Habit | None,
    counted: Sequence[frozenset[int]],
    threads: int = 0,
    guard: Guard = closing,
) -> Tally:
    with _COMPILING:
        arena = arena_with(rules, player, threads)
        arena.set_rivals(rivals)
    with guard(arena):
        arena.set_habit(habit, enforced=True)
        arena.count_usage(counted)
        return arena.measure(seed, games)


class Workshop:
    """The trainings and measurements under one set of rules."""

    def __init__(self, request: StudyRequest, runner: Runner, rules: Rules) -> None:
        self.rules = rules
        self.has_rivals = len(rules.sides) > 1
        self.has_wins = self.has_rivals or rules.game.won is not None
        self.games = 0
        self._request = request
        self._runner = runner
        self._lock = threading.Lock()
        self._arenas: set[Arena] = set()
        self._is_stopping = False
        self._this_thread = threading.local()
        if runner.cluster:
            runner.cluster.connect()

    def seed(self, purpose: str) -> int:
        return seed_for(self._request.fresh_seed(self.rules.players), crc32(purpose.encode()))

    def side_by_side(
        self, work: Callable[[Item], Done], items: Sequence[Item], verb: str = "Measuring"
    ) -> list[Done]:
        """`work` on each item, in threads. Ctrl-C or a failure stops them all."""
        cluster = self._runner.cluster
        workers = max(cluster.threads, 1) if cluster else self._runner.workers

        def with_share_of_cores(place: int) -> Done:
            # The items run in waves, and those of a wave that is not full divide the cores.
            in_wave = min(len(items) - place // workers * workers, workers)
            share = workers // in_wave
            self._this_thread.threads = share if share > 1 else 0
            return work(items[place])

        with (
            ThreadPoolExecutor(workers) as pool,
            notices.progress(len(items), verb, "steps") as show,
        ):
            futures = [pool.submit(with_share_of_cores, place) for place in range(len(items))]
            try:
                for done, future in enumerate(futures):
                    show(done)
                    while not wait([future], _SECONDS_BETWEEN_LOOKS).done:
                        pass
                    future.result()
            except BaseException:
                self._stop()
                pool.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]

    def _stop(self) -> None:
        with self._lock:
            self._is_stopping = True
            for arena in self._arenas:
                arena.close()

    @contextmanager
    def _in_use(self, arena: Arena) -> Iterator[Arena]:
        with self._lock:
            if self._is_stopping:
                raise KeyboardInterrupt
            self._arenas.add(arena)
        try:
            with closing(arena):
                yield arena
        finally:
            with self._lock:
                self._arenas.discard(arena)

    def _performed(self, work: Callable[..., Done], entrants: Sequence[Entrant | None]) -> Done:
        """Do `_train` or `_measure`, in which these entrants play, here or on the cluster."""
        cluster = self._runner.cluster
        if cluster is None:
            threads = getattr(self._this_thread, "threads", self._runner.workers)
            return work(threads, self._in_use)
        playing = [each for each in entrants if each] or self._request.make_entrants("random")
        future = cluster.start(work, [self._request.batch(self.rules, [each]) for each in playing])
        try:
            while not self._is_stopping:
                is_done = wait([future], _SECONDS_BETWEEN_LOOKS).done
                cluster.watch(future)
                if is_done:
                    return future.result()
            raise KeyboardInterrupt
        finally:
            future.cancel()

    def train(
        self,
        purpose: str,
        start: Entrant | None,
        games: int,
        against: Sequence[Entrant] = (),
        goal: Goal | None = None,
    ) -> Entrant:
        """A player who has learned for so many games. A stored run keeps it for `resume`."""
        seed = self.seed(purpose)
        against = against if self.has_rivals else ()
        work = partial(_train, self.rules, start, seed, games, against, goal)
        learn = partial(self._performed, work, [start, *against])
        causes = (games, seed, goal, [each.label for each in against])
        player = kept_player(self._request, self._runner, self.rules, start, causes, learn)
        with self._lock:
            self.games += games
        return player

    def measure(
        self,
        purpose: str,
        player: Entrant,
        rivals: Sequence[Entrant],
        games: int,
        habit: Habit | None = None,
        counted: Sequence[frozenset[int]] = (),
    ) -> Tally:
        """The player's games among some rivals, or else among copies of itself.

        It must keep to the `habit`, and its use of each `counted` set of moves is counted.
        """
        rivals = rivals if self.has_rivals else ()
        games = affordable_games(games, [player, *rivals])
        with self._lock:
            self.games += games
        seed = self.seed(purpose)
        work = partial(_measure, self.rules, player, seed, games, rivals, habit, counted)
        return self._performed(work, [player, *rivals])
