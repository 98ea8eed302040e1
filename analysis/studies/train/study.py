"""`train`: what a player learned, confirmed on fresh deals."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Unpack

from meeplesim._src.analysis.adapt.adapting import Improvement
from meeplesim._src.analysis.conduct.plan import Plan, declaration_of, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Curves
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable, data_table
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.request.declarations import (
    Form,
    OptionalPlayer,
    PathLike,
    Quantity,
    StudyArguments,
)
from meeplesim._src.analysis.stats.estimates import Estimate, interval, percent
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.analysis.studies.train.progress import Checkpoint, Difference, TrainNotes
from meeplesim._src.analysis.studies.train.training import TrainingRun, confirming_jobs
from meeplesim._src.sim.basics.command_line import command_line, quoted
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import located
from meeplesim._src.sim.define.attachments import supplying
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.sim.storage.attachments import kept
from meeplesim._src.sim.storage.reading import StoredRun

_STALLING = 0.01


def _result(point: Checkpoint, has_wins: bool) -> Estimate:
    mean = point.wins / point.games
    variance = (point.wins_squared / point.games - mean * mean) / (point.games - 1)
    return interval(mean, variance, point.games, "rate" if has_wins else "points")


def _on_differences(differences: list[Difference], rival: str) -> str:
    parts = [
        f"{each.kind} in {each.own_rate:.0%} of its chances ({rival}: {each.opponents_rate:.0%})"
        for each in differences
    ]
    return f"What it does differently: it chooses {sentences.joined(parts)}."


class _Confirmation(Improvement):
    """One side held by the opponents' own strategy, and then by the player, on the same deals."""

    @property
    def rival(self) -> str:
        return self.before.setup.labels[0]

    @property
    def win_rate(self) -> Estimate:
        return self.after.estimate(merit(self.after.setup), 0)

    def _rates(self) -> str:
        if (setup := self.after.setup).is_cooperative:
            where = ", in every seat," if setup.players > 1 else ""
            return (
                f"on fresh deals{where} it "
                f"{'wins' if setup.has_wins else 'scores'} {self.win_rate}, and {self.rival} "
                f"{self.before.estimate(merit(setup), 0)}; a change of {self.gain}"
            )
        own = percent(self.before.estimate("strategy_win_rate", 0).value)
        return (
            f"on fresh deals it wins {self.win_rate} among {self.rival}, which wins {own} in its "
            f"place; a change of {self.gain}"
        )

    def on_strength(self) -> str:
        if self.improved:
            return f"It got stronger: {self._rates()}.{self.caveat}"
        verdict = "It is weaker" if self.gain.high < 0 else "No gain was detected"
        if self.rival == "random" and self.gain.high >= 0:
            return (
                f"It did not get stronger than random: {self._rates()}. Luck may decide the game; "
                "or, where players guess at each other, sound play may gain nothing on random play."
            )
        return (
            f"It did not get stronger than {self.rival}. {verdict}: {self._rates()}. Keep to "
            f"{self.rival}, or try a larger --budget."
        )

    def on_exploiting(self) -> str:
        if self.improved:
            return f"{self.rival} can be exploited by a player who knows it: {self._rates()}."
        return f"No way to exploit {self.rival} was found: {self._rates()}."


class Training(Study):
    """The result of `train`."""

    confirmation = Tabled("The player's win rate and gain, on fresh deals.")
    learning_curve = Tabled("Its win rate along the training.")
    checkpoints = Tabled("The win rate of each checkpoint among the finished player.")
    file = Value[str]("The file in which the player was saved.")
    strategy = Value[str]("The text that seats the player, as `-s` takes it.")

    _purposes = (Measuring,)
    _notes: TrainNotes

    def _interrupt_message(self) -> str:
        progress = self._notes.progress
        if not progress:
            return "Interrupted before it had learned anything."
        file = progress[-1].saved_as or self._arguments.save
        again = self._run.arguments | {"seed": None, "games": None, "teacher": _spec(file)}
        saved = f"{file} has what it learned in {sum(each.trained for each in progress):,} games"
        return f"Interrupted; {saved}. To go on: {command_line('train', again, ['game'])}"

    @cached_property
    def _confirmations(self) -> list[_Confirmation]:
        return _Confirmation.of_each(self._outcomes)

    def _base_setups(self) -> list[Setup]:
        return [each.after.setup for each in self._confirmations]

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {
            "file": self._arguments.save,
            "strategy": _spec(self._arguments.save),
        }

    def _heading(self) -> str:
        against = self._arguments.against
        return f"a best response to {against}" if against else "a learned player"

    def _subtitle(self) -> str:
        counts = players_text(each.players for each in self._notes.progress)
        teacher = self._arguments.teacher
        start = "no teacher" if teacher == "none" else f"from {teacher}"
        return (
            f"{counts}; {start}; {sum(p.trained for p in self._notes.progress):,} games to "
            f"learn and {self._games:,} to confirm; seed {self._arguments.seed}."
        )

    def _findings(self) -> list[str]:
        tell = _Confirmation.on_exploiting if self._arguments.against else _Confirmation.on_strength
        findings = [self._count_label(each.players) + tell(each) for each in self._confirmations]
        for each, progress in zip(self._confirmations, self._notes.progress, strict=False):
            prefix = self._count_label(each.players)
            if each.improved and progress.differences:
                findings.append(prefix + _on_differences(progress.differences, each.rival))
            if progress.kept is not None and progress.kept < progress.trained:
                findings.append(
                    f"{prefix}It was strongest after {progress.kept:,} games of training, so that "
                    "is the player that was saved."
                )
        if self._arguments.against:
            findings.append(
                "This is the least by which it can be exploited: a larger --budget may find more."
            )
        return findings

    def _warnings(self) -> list[str]:
        return [
            self._count_label(each.players)
            + f"{percent(each.stalled / each.trained)} of the games in "
            "training stalled, or hit the turn limit. The rules may reward never ending the game."
            for each in self._notes.progress
            if each.stalled > _STALLING * each.trained
        ]

    def _closing_lines(self) -> list[str]:
        return [f"Saved. Seat it with: -s {quoted(_spec(self._arguments.save))}"]

    def _sections(self) -> list[Section]:
        progress = {each.players: each for each in self._notes.progress}
        results = [
            {
                "players": each.players,
                "opponents": each.rival,
                merit(each.after.setup).removeprefix("strategy_"): each.win_rate,
                "gain": each.gain,
                "improved": each.improved,
                "training_games": progress[each.players].trained,
                "stalled": progress[each.players].stalled,
            }
            for each in self._confirmations
        ]
        setups = {setup.players: setup for setup in self._base_setups()}
        setup = self._base_setups()[-1]
        figure = merit(setup).removeprefix("strategy_")
        series = {
            players: [
                (point.trained, _result(point, setups.get(players, setup).has_wins))
                for point in each.curve
            ]
            for players, each in progress.items()
        }
        rows = [
            {"players": players, "training_games": trained, figure: rate}
            for players, points in series.items()
            for trained, rate in points
        ]
        title = f"One {'team' if setup.teams else 'seat'} among {self._confirmations[0].rival}"
        title = "The player in every seat" if setup.is_cooperative else title
        curves = {players_text(players): points for players, points in series.items()}
        note = f"The gain is over {results[0]['opponents']} in its place, on the same deals."
        hidden = ["opponents"] if setup.is_cooperative else []
        table = ResultTable("confirmation", results, "On fresh deals", note, hidden)
        axis = figure.replace("_", " ")
        chart = Curves("learning_curve", title, curves, "games of training", axis)
        intro = (
            "Steps get smaller towards the end, which lifts and flattens the curve. Whether more "
            "would help shows only with a larger budget."
        )
        return [
            Section("Confirmation", [table]),
            Section("The learning curve", [chart, data_table("learning_curve", rows)], intro),
            *self._among_finished(),
        ]

    def _among_finished(self) -> list[Section]:
        series = {
            each.players: [(point.trained, _result(point, True)) for point in each.among_finished]
            for each in self._notes.progress
            if each.among_finished
        }
        if not series:
            return []
        rows = [
            {"players": players, "training_games": trained, "win_rate": rate}
            for players, points in series.items()
            for trained, rate in points
        ]
        curves = {players_text(players): points for players, points in series.items()}
        title = "Each checkpoint among the finished player"
        chart = Curves("checkpoints", title, curves, "games of training", "win rate")
        table = data_table("checkpoints", rows)
        note = (
            "This shows progress even when the first opponent is beaten in every game. The curve "
            "ends at a fair share of the wins. If a checkpoint is clearly above that, it is saved "
            "in place of the last one."
        )
        return [Section("Among the finished player", [chart, table], note)]


def _spec(file: str) -> str:
    return f"learned:file={file}"


def _resumed_plan(request: StudyRequest, stored: StoredRun) -> Plan[Training]:
    """Plan only the confirmation, since a stored run already has its player."""
    run = declaration_of(train).open(stored)
    arguments = {name: run.arguments[name] for name in ("save", "teacher", "against", "budget")}
    if not Path(located(arguments["save"])).exists():
        raise InputError(f"{arguments['save']} is gone")

    def play(runner: Runner) -> None:
        with supplying(kept(stored)):  # the file may have been trained further since
            both = request.make_entrants([setup.labels[0] for setup in run.outcomes[0].setups])
            runner.run(confirming_jobs(request, run.notes, *both))

    return Plan(request, play, arguments, run.notes)


@study(without=["strategies", "fixed_seats"])
def train(
    game: str | Game,
    *,
    save: Annotated[PathLike, Form("NAME.npz", str)],
    teacher: OptionalPlayer = None,
    against: OptionalPlayer = None,
    budget: Quantity = None,
    **common: Unpack[StudyArguments],
) -> Plan[Training]:
    """Let a player teach itself the game, and save it.

    Args:
        save: The file for the player.
        teacher: The strategy to start from, or none; by default the game's default strategy. With
            master or learned:file=FILE, that player goes on learning.
        against: Learn to exploit this strategy from one seat, instead of by self-play.
        budget: Games of training at each player count; by default about three minutes' worth on
            two cores.
        games: Games for the confirmation on fresh deals; 20k by default.

    Returns:
        The tables `confirmation` and `learning_curve`, and `strategy`, which seats the player.

    Example:
        player = ms.train(game, players=4, save="bot.npz").strategy
    """
    request = StudyRequest(game, common, usual_games=20_000)
    if request.resumed:
        return _resumed_plan(request, request.resumed)
    training = TrainingRun(request, save, teacher, against, budget)
    return Plan(request, training.play, training.arguments, training.notes)
