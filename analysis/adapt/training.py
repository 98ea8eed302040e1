"""Trains a player from a teacher, or on from an earlier player, and seats what it has learned."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from meeplesim._src.analysis.request.arguments import seed_for
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import DefaultAssistant, Entrant
from meeplesim._src.sim.learn import design
from meeplesim._src.sim.learn.arena import Arena, Mean
from meeplesim._src.sim.learn.model import Model
from meeplesim._src.sim.learn.network import MOST_MOVES
from meeplesim._src.sim.learn.player_file import History, LearnedPlayer, read_player
from meeplesim._src.sim.learn.trainer import Goal, Trainer
from meeplesim._src.strategies.any_game._learned_play import PlayerFile
from meeplesim._src.strategies.any_game.learned import learned
from meeplesim._src.strategies.lineup import make_entrant

CHECKPOINTS = 10
_FULL_TRUST = 30.0
_NOTABLY_STRONGER = 0.01
_CONFIRMING = 4
"""A checkpoint that seems the strongest is measured again, in so many times as many games."""


def player_file_of(entrant: Entrant) -> Attachment | None:
    """That of `learned` or `master`."""
    is_learned = isinstance(entrant.strategy.params.get("file"), PlayerFile)
    return entrant.values["file"] if is_learned else None


def is_random(entrant: Entrant) -> bool:
    return entrant.label == "random"


def teacher_of(game: Game, start: Entrant | None) -> Entrant | None:
    """The strategy whose moves a player is told, if its training starts from this one."""
    if start is None or is_random(start):
        return None
    if file := player_file_of(start):
        return start.assistants["teacher"] if read_player(file, game).teacher else None
    return start


def seated(game: Game, file: Attachment, start: Entrant | None) -> Entrant:
    """The player in a file, whose training started from `start`."""
    teacher = teacher_of(game, start) or make_entrant(game, "random")
    return Entrant(learned, {"file": file, "teacher": DefaultAssistant(**vars(teacher))})


def why_untrainable(rules: Rules) -> str:
    """The reason why no player can be trained under these rules, or else nothing."""
    game = rules.game
    if rules.plain:
        return "training plays too many games for --plain"
    if game.moves > MOST_MOVES:
        return (
            f"{game.name} has {game.moves:,} moves; a player can learn at most {MOST_MOVES:,}. "
            "Give a move with several arguments in_steps=True"
        )
    return ""


def _model_of(entrant: Entrant | None, rules: Rules) -> tuple[Model, History] | None:
    if entrant is None or not (file := player_file_of(entrant)):
        return None
    player = read_player(file, rules.game)
    return player.models[player.nearest_count(rules.players)]


def arena_with(rules: Rules, player: Entrant, workers: int) -> Arena:
    """An arena whose focus is this player. A heuristic plays as the teacher of an empty network."""
    arena = Arena(rules, teacher_of(rules.game, player), workers)
    if found := _model_of(player, rules):
        noise = player.values["noise"]
        arena.seat(found[0] if noise is None else replace(found[0], noise=noise))
    else:
        trust = 0.0 if is_random(player) else _FULL_TRUST
        arena.seat(replace(design.blind(rules.game, trust), noise=1.0))
    return arena


class Course:
    """One training. `start` is a teacher, a learned player to go on from, or None.

    The learner holds every seat, or else one side among the rivals in `against`.
    """

    def __init__(
        self,
        rules: Rules,
        start: Entrant | None,
        seed: int,
        workers: int,
        *,
        against: Sequence[Entrant] = (),
        goal: Goal | None = None,
    ) -> None:
        if reason := why_untrainable(rules):
            raise InputError(reason)
        self.rules = rules
        self.teacher = teacher_of(rules.game, start)
        self._start = start
        self._against = against
        self._measuring_seed = seed_for(seed, 0)
        model, history = _model_of(start, rules) or (None, History.of(rules))
        self._games_before = history.games
        self.arena = Arena(rules, self.teacher, workers)
        try:
            self.arena.set_rivals(against)
            self.trainer = Trainer(self.arena, seed, model, goal)
        except BaseException:
            self.close()
            raise
        self.checkpoints = [(0, self.trainer.model())]
        """The model after so many games: at the start, and after each tenth of the training."""
        self.kept: tuple[int, Model] | None = None
        """The checkpoint that `keep_strongest` chose."""

    def learn(self, budget: int) -> Iterator[bool]:
        """Train, and yield after each step whether it made a checkpoint."""
        for _ in self.trainer.learn(budget):
            is_due = self.trainer.games * CHECKPOINTS >= budget * len(self.checkpoints)
            if is_due:
                self.checkpoints.append((self.trainer.games, self.trainer.model()))
            yield is_due

    def _as_player(self, games: int, model: Model) -> LearnedPlayer:
        history = History.of(self.rules, self._games_before + games)
        teacher = self.teacher.label if self.teacher else None
        return LearnedPlayer(self.rules.game, teacher, {self.rules.players: (model, history)})

    def player(self) -> LearnedPlayer:
        """The checkpoint that was kept, or else what it has learned so far."""
        return self._as_player(*self.kept or (self.trainer.games, self.trainer.model()))

    def entrant(self, checkpoint: int | None = None) -> Entrant:
        """The player as a strategy, or else one of its checkpoints."""
        if checkpoint is None:
            player = self.player()
        else:
            player = self._as_player(*self.checkpoints[checkpoint])
        return seated(self.rules.game, Attachment(player.as_bytes()), self._start)

    def measure(self, rival: Entrant, games: int) -> Mean:
        """The learner's result among a rival, on deals that it never learns from."""
        self.arena.set_rivals([rival])
        result = self.arena.measure(self._measuring_seed, games).result
        self.arena.set_rivals(self._against)
        return result

    def keep_strongest(self, games: int) -> list[Mean]:
        """End the training, and go back to a checkpoint if that is clearly the stronger player.

        Returns each checkpoint's result in so many games among the finished player, or among its
        rivals if it was trained against some.
        """
        arena = self.arena
        if not self._against and len(self.rules.sides) > 1:
            arena.set_rivals([self.entrant()])

        def result(checkpoint: int, seed: int, games: int) -> Mean:
            arena.seat(self.checkpoints[checkpoint][1])
            return arena.measure(seed, games).result

        places = range(len(self.checkpoints))
        results = [result(place, self._measuring_seed, games) for place in places]
        best = max(places, key=lambda place: results[place].value)
        self.kept = self.checkpoints[-1]
        if results[best].exceeds(results[-1], _NOTABLY_STRONGER, errors=1):
            # The best of many looks better than it is, so it is judged on fresh deals.
            seed = seed_for(self._measuring_seed, 1)
            earlier, last = (result(place, seed, _CONFIRMING * games) for place in (best, -1))
            if earlier.exceeds(last, _NOTABLY_STRONGER):
                self.kept = self.checkpoints[best]
        arena.seat(self.kept[1])
        return results

    def close(self) -> None:
        self.arena.close()


def trained(
    rules: Rules, start: Entrant | None, budget: int, seed: int, workers: int
) -> Attachment:
    """The file of a player that has taught itself for so many games. `seated` makes it an entrant.

    The same arguments give the same bytes on any number of workers.
    """
    with closing(Course(rules, start, seed, workers)) as course:
        for _ in course.learn(budget):
            pass
        return Attachment(course.player().as_bytes())
