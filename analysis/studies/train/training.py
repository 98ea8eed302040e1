"""Trains at each player count, saves the player, and plays the games that confirm it."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from meeplesim._src.analysis.adapt.training import Course, player_file_of, seated, teacher_of
from meeplesim._src.analysis.conduct.head_to_head import paired_job
from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.request.arguments import Request, StudyRequest, optional_count
from meeplesim._src.analysis.request.declarations import PathLike, Quantity
from meeplesim._src.analysis.stats.estimates import percent
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.analysis.studies.train.progress import (
    Checkpoint,
    Progress,
    TrainNotes,
    differences,
)
from meeplesim._src.analysis.studies.train.saving import PlayerSaver
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import located, writable_file
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.rules import ImpossibleError, Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import TrainingError
from meeplesim._src.sim.learn.player_file import read_player
from meeplesim._src.sim.learn.recipe import usual_budget
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.strategies.lineup import StrategySpec

_FEWEST_AT_A_CHECKPOINT, _MOST_AT_A_CHECKPOINT = 200, 4000
_MOST_EFFORT_UNASKED = 50
_NO_CONTEST = 0.9
"""Above this win rate, an opponent no longer shows whether the learner improves."""


def _games_to_measure(budget: int) -> int:
    return min(max(budget // 100, _FEWEST_AT_A_CHECKPOINT), _MOST_AT_A_CHECKPOINT)


def _start(request: Request, teacher: StrategySpec | None, rival: Entrant) -> Entrant | None:
    if isinstance(teacher, str) and folded(teacher) == "none":
        return None
    if teacher is not None:
        return request.make_entrants([teacher])[0]
    return rival if rival.effort <= _MOST_EFFORT_UNASKED else None


def _target(save: PathLike, start: Entrant | None) -> Path:
    if Path(save).suffix.lower() != ".npz":
        raise InputError(f"a player is saved as NAME.npz, so not as {save}")
    target = writable_file(save, "the player")
    for file in start.attachments if start and not player_file_of(start) else ():
        if Path(located(str(file))).resolve() == target.resolve():
            raise InputError(f"its teacher plays from {save}, so save it under another name")
    return target


class TrainingRun:
    """Checks the arguments of `train`. `play` then trains, saves and confirms the player."""

    def __init__(
        self,
        request: StudyRequest,
        save: PathLike,
        teacher: StrategySpec | None,
        against: StrategySpec | None,
        budget: Quantity,
    ) -> None:
        usual = request.entrants[0]
        self._request = request
        self._against = None if against is None else request.make_entrants([against])[0]
        self._start = _start(request, teacher, self._against or usual)
        self._rival = self._against or self._start or usual
        self._budget = optional_count(budget, "budget")
        self._name = str(save)
        file = self._start and player_file_of(self._start)
        earlier = read_player(file, request.game) if file else None
        self._saver = PlayerSaver(self._name, _target(save, self._start), request.game, earlier)
        self._each_count = request.at_each_count(self._rules)
        teacher_in_file = teacher_of(request.game, self._start)
        counts = [rules.players for rules in self._each_count]
        self._saver.refuse_to_drop_counts(
            teacher_in_file.label if teacher_in_file else None, counts
        )
        self.notes = TrainNotes([])
        self.arguments = {
            "save": self._name,
            "teacher": self._start.label if self._start else "none",
            "against": self._against.label if self._against else None,
            "budget": self._budget,
        }

    def _report_progress(self, course: Course, progress: Progress, budget: int) -> None:
        games = _games_to_measure(budget)
        result = course.measure(self._rival, games)
        progress.curve.append(Checkpoint.of(course.trainer.games, result))
        is_alone = len(course.rules.sides) == 1
        if is_alone and course.rules.game.won is None:
            line = f"it scores about {result.value:,.1f}"
        else:
            line = f"it wins about {percent(result.value)}"
        if not is_alone:
            line += f" among {self._rival.label}"
            if result.value > _NO_CONTEST and len(course.checkpoints) > 1 and not self._against:
                earlier = course.measure(course.entrant(checkpoint=-2), games)
                line += f", and {percent(earlier.value)} among its previous checkpoint"
        done = f"{course.trainer.games:,} of {budget:,} games"
        notices.say(f"{counted(progress.players, 'player')}, {done}: {line}")

    def _finish(self, course: Course, progress: Progress, budget: int) -> None:
        results = course.keep_strongest(_games_to_measure(budget))
        assert course.kept is not None
        progress.kept = course.kept[0]
        if self._against:
            progress.differences = differences(course, self._against, _games_to_measure(budget))
        elif len(course.rules.sides) > 1:
            progress.among_finished = [
                Checkpoint.of(trained, result)
                for (trained, _), result in zip(course.checkpoints, results, strict=True)
            ]
        self._saver.save(course.player())

    def _learn(self, course: Course) -> None:
        trainer = course.trainer
        progress = Progress(course.rules.players)
        asked = [course.teacher, self._against]
        effort = sum(each.effort for each in asked if each)
        budget = self._budget or usual_budget(trainer.model(), trainer.decisions_a_game, effort)
        with notices.progress(budget, "Training") as show:
            self._report_progress(course, progress, budget)
            try:
                for is_at_checkpoint in course.learn(budget):
                    show(trainer.games)
                    if is_at_checkpoint:
                        self._saver.save_unfinished(course.player())
                        self._report_progress(course, progress, budget)
                self._finish(course, progress, budget)
            except BaseException:  # Ctrl-C loses nothing
                if trainer.games:
                    self._saver.save_unfinished(course.player())
                raise
            finally:
                if trainer.games:
                    progress.trained, progress.stalled = trainer.games, trainer.stalled
                    progress.saved_as = self._saver.last_saved_as
                    self.notes.progress.append(progress)

    def _saved(self) -> Entrant:
        assert self._saver.player is not None
        file = Attachment(self._saver.player.as_bytes(), self._name)
        return seated(self._request.game, file, self._start)

    def _train(self, rules: Rules) -> None:
        request = self._request
        seed = request.fresh_seed(0)
        workers = request.workers
        against = [self._against] if self._against else []
        try:
            with closing(Course(rules, self._start, seed, workers, against=against)) as course:
                self._learn(course)
        except TrainingError:
            self._reproduce_failure(rules)
            raise

    def _reproduce_failure(self, rules: Rules) -> None:
        """Play similar games in the ordinary loop, whose errors name the line and the deal."""
        request = self._request
        suspects = [*request.make_entrants("random"), self._start or self._rival, self._rival]
        if self._saver.last_saved_as:
            file = Attachment(Path(located(self._saver.last_saved_as)).read_bytes())
            suspects.append(seated(request.game, file, self._start).changed({"noise": 1}))
        for entrant in suspects:
            batch = request.batch(rules, [entrant])
            Runner(request.workers).run([Job(Measuring(), (batch,), batch.chunk_deals)])

    def _rules(self, players: int) -> Rules:
        rules = self._request.rules(players)
        if self._against and len(rules.sides) == 1:
            raise ImpossibleError("there are no opponents in this game, so leave out --against")
        return rules

    def play(self, runner: Runner) -> None:
        for rules in self._each_count:
            self._train(rules)
        rival = self._rival
        if player_file_of(rival) and str(rival.values["file"]) == self._name:  # now replaced
            rival = rival.changed({"file": replace(rival.values["file"], name="")})
        runner.run(confirming_jobs(self._request, self.notes, rival, self._saved()))


def confirming_jobs(
    request: StudyRequest, notes: TrainNotes, rival: Entrant, player: Entrant
) -> list[Job[Measuring]]:
    """Return the jobs that measure the player on the request's deals, which training never saw."""
    jobs = []
    for rules in (request.rules(each.players) for each in notes.progress):
        rivals = [rival] * (rules.players - 1)
        both = [rival, player]
        jobs.append(paired_job(Measuring(), rules, both, rivals, request.seed, request.games))
    return jobs
