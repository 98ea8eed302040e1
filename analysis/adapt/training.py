"""Trains a player from a teacher, or on from an earlier player, and seats what it has learned."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import DefaultAssistant, Entrant
from meeplesim._src.sim.learn.network import MOST_MOVES
from meeplesim._src.sim.learn.player_file import History, LearnedPlayer, read_player
from meeplesim._src.sim.learn.recipe import recipe_for
from meeplesim._src.sim.learn.shards import Shards
from meeplesim._src.sim.learn.trainer import Trainer
from meeplesim._src.strategies.any_game._learned_play import PlayerFile
from meeplesim._src.strategies.any_game.learned import learned
from meeplesim._src.strategies.lineup import make_entrant


def player_file_of(entrant: Entrant) -> Attachment | None:
    """That of `learned` or `master`."""
    is_learned = isinstance(entrant.strategy.params.get("file"), PlayerFile)
    return entrant.values["file"] if is_learned else None


def teacher_of(game: Game, start: Entrant | None) -> Entrant | None:
    """The strategy whose moves a player is told, if its training starts from this one."""
    if start is None or (start.strategy.built_in and start.strategy.name == "random"):
        return None
    if file := player_file_of(start):
        return start.assistants["teacher"] if read_player(file, game).teacher else None
    return start


def seated(game: Game, file: Attachment, start: Entrant | None) -> Entrant:
    """The player in a file, whose training started from `start`."""
    teacher = teacher_of(game, start) or make_entrant(game, "random")
    return Entrant(learned, {"file": file, "teacher": DefaultAssistant(**vars(teacher))})


class Course:
    """One training. `start` is a teacher, a learned player to go on from, or None.

    The learner holds every seat, or one side among `against`. Its progress is measured among
    those, or else among `rival`. `lean` says what a point from each source counts to it, where that
    is not 1.
    """

    def __init__(
        self,
        rules: Rules,
        start: Entrant | None,
        seed: int,
        workers: int,
        *,
        against: Entrant | None = None,
        rival: Entrant | None = None,
        lean: Mapping[str, float] | None = None,
    ) -> None:
        game, teacher = rules.game, teacher_of(rules.game, start)
        if rules.plain:
            raise InputError("training plays too many games for --plain; leave it out")
        if game.moves > MOST_MOVES:
            raise InputError(
                f"{game.name} has {game.moves:,} moves; a player can learn at most {MOST_MOVES:,}"
            )
        self.rules, self.teacher, self._games_before = rules, teacher, 0
        rival = against or rival or make_entrant(game, "random")
        self._empty, model = LearnedPlayer(game, teacher.label if teacher else None), None
        if start and (file := player_file_of(start)):
            earlier = read_player(file, game)
            model, history = earlier.models[earlier.nearest_count(rules.players)]
            self._games_before = history.games
        recipe = replace(recipe_for(model), rival_share=float(bool(against)), lean=lean or {})
        self._shards = Shards(rules, teacher, rival, workers)
        try:
            self.trainer = Trainer(rules, self._shards, recipe, seed, model)
        except BaseException:
            self.close()
            raise

    def player(self, others: LearnedPlayer | None = None) -> LearnedPlayer:
        """What it has learned so far, beside the others' models for other player counts."""
        history = History.of(self.rules, self._games_before + self.trainer.games)
        own = {self.rules.players: (self.trainer.model(), history)}
        return replace(self._empty, models={**(others or self._empty).models, **own})

    def close(self) -> None:
        self._shards.close()


def trained(
    rules: Rules,
    start: Entrant | None,
    budget: int,
    seed: int,
    workers: int,
    lean: Mapping[str, float] | None = None,
) -> Attachment:
    """The file of a player that has taught itself for so many games. `seated` makes it an entrant.

    The same arguments give the same bytes on any number of workers.
    """
    with closing(Course(rules, start, seed, workers, lean=lean)) as course:
        for _ in course.trainer.learn(budget):
            pass
        return Attachment(course.player().as_bytes())
