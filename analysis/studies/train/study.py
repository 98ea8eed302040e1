"""`train`: what a player learned, confirmed on fresh deals."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.study import Interrupted, Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Curves
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import PathLike
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, interval, percent
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.summary import Measuring, Summary
from meeplesim._src.analysis.studies.train.notes import (
    Checkpoint,
    Difference,
    TrainArguments,
    TrainNotes,
)
from meeplesim._src.analysis.studies.train.plan import TrainingPlan, confirm
from meeplesim._src.sim.basics.command_line import command_line, quoted
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import located
from meeplesim._src.sim.define.attachments import supplying
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.storage.attachments import kept
from meeplesim._src.strategies.lineup import StrategySpec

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


@dataclass(frozen=True)
class _Confirmation:
    """One side held by the opponents' own strategy, and then by the player, on the same deals."""

    before: Summary
    after: Summary
    comparisons: int

    @property
    def players(self) -> int:
        return self.after.setup.players

    @property
    def rival(self) -> str:
        return self.before.setup.labels[0]

    @property
    def win_rate(self) -> Estimate:
        return self.after.estimate(merit(self.after.setup), 0)

    @property
    def gain(self) -> Estimate:
        measure = merit(self.before.setup)
        return self.after.difference(self.before, measure, 0, comparisons=self.comparisons)

    def _rates(self) -> str:
        if (setup := self.after.setup).is_cooperative:
            return (
                f"on fresh deals{', in every seat,' * (setup.players > 1)} it "
                f"{'wins' if setup.has_wins else 'scores'} {self.win_rate}, and {self.rival} "
                f"{self.before.estimate(merit(setup), 0)}; a change of {self.gain}"
            )
        own = percent(self.before.estimate("strategy_win_rate", 0).value)
        return (
            f"on fresh deals it wins {self.win_rate} among {self.rival}, which wins {own} in its "
            f"place; a change of {self.gain}"
        )

    def on_strength(self) -> str:
        if self.gain.low > 0:
            trifle = f" That is negligible: under {sentences.NEGLIGIBLE}."
            is_slight = self.gain.is_share and self.gain.high < NEGLIGIBLE_RATE
            return f"It got stronger: {self._rates()}.{trifle * is_slight}"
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
        if self.gain.low > 0:
            return f"{self.rival} can be exploited by a player who knows it: {self._rates()}."
        return f"No way to exploit {self.rival} was found: {self._rates()}."


class Training(Study):
    """The result of `train`."""

    confirmation = Tabled("The player's win rate and gain, on fresh deals.")
    learning_curve = Tabled("Its win rate along the training.")
    checkpoints = Tabled("The win rate of each checkpoint among the finished player.")
    file = Value[str]("Where it was saved.")
    strategy = Value[str]("What seats it.")

    _command = "train"
    _purposes = (Measuring,)
    _usual_games = 20_000
    _own: TrainArguments
    _notes: TrainNotes

    @classmethod
    def _conduct(cls, conductor: Conductor, **own: Any) -> None:
        store = conductor.runner.store
        if store is None or not store.is_resumed:
            TrainingPlan(conductor, **own).carry_out()
            return
        run = cls._unread_run(store.before)  # it has its player, so only confirming is left
        conductor.own, conductor.notes = run.own, run.notes
        rival, player = (setup.labels[0] for setup in run.outcomes[0].setups)
        if not Path(located(run.own.save)).exists():
            raise InputError(f"{run.own.save} is gone")
        with supplying(kept(store.before)):  # the file may have been trained further since
            confirm(conductor, *conductor.make_entrants([player, rival]))

    @classmethod
    def _explained(
        cls, stop: BaseException, conductor: Conductor, report: Path | None
    ) -> BaseException:
        explained, own, notes = (
            super()._explained(stop, conductor, report),
            conductor.own,
            conductor.notes,
        )
        if not isinstance(explained, Interrupted) or not isinstance(own, TrainArguments):
            return explained
        if not (isinstance(notes, TrainNotes) and notes.progress):
            return Interrupted(None, "Interrupted before it had learned anything.")
        again = conductor.arguments() | vars(own) | {"seed": None}
        file = notes.progress[-1].saved_as or own.save
        command = command_line("train", again | {"teacher": _spec(file)}, ["game"])
        saved = f"{file} has what it learned in {sum(p.trained for p in notes.progress):,} games"
        return Interrupted(explained.result, f"Interrupted; {saved}. To go on: {command}")

    @cached_property
    def _confirmations(self) -> list[_Confirmation]:
        played = [outcome.summary for outcome in self._outcomes]
        return [_Confirmation(before, after, len(played)) for before, after in played]

    def _base_setups(self) -> list[Setup]:
        return [each.after.setup for each in self._confirmations]

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"file": self._own.save, "strategy": _spec(self._own.save)}

    def _heading(self) -> str:
        return (
            f"a best response to {self._own.against}" if self._own.against else "a learned player"
        )

    def _subtitle(self) -> str:
        counts = players_text(each.players for each in self._notes.progress)
        start = "no teacher" if self._own.teacher == "none" else f"from {self._own.teacher}"
        return (
            f"{counts}; {start}; {sum(p.trained for p in self._notes.progress):,} games to "
            f"learn and {self._games:,} to confirm; seed {self._common.seed}."
        )

    def _prefix(self, players: int) -> str:
        return f"{players_text(players)}: " if len(self._notes.progress) > 1 else ""

    def _findings(self) -> list[str]:
        tell = _Confirmation.on_exploiting if self._own.against else _Confirmation.on_strength
        findings = [self._prefix(each.players) + tell(each) for each in self._confirmations]
        for each, progress in zip(self._confirmations, self._notes.progress, strict=False):
            prefix = self._prefix(each.players)
            if each.gain.low > 0 and progress.differences:
                findings.append(prefix + _on_differences(progress.differences, each.rival))
            if progress.kept is not None and progress.kept < progress.trained:
                findings.append(
                    f"{prefix}It was strongest after {progress.kept:,} games of training, so that "
                    "is the player that was saved."
                )
        if self._own.against:
            findings.append(
                "This is the least by which it can be exploited: a larger --budget may find more."
            )
        return findings

    def _warnings(self) -> list[str]:
        return [
            f"{self._prefix(each.players)}{percent(each.stalled / each.trained)} of the games in "
            "training stalled, or hit the turn limit. The rules may reward never ending the game."
            for each in self._notes.progress
            if each.stalled > _STALLING * each.trained
        ]

    def _closing_lines(self) -> list[str]:
        return [f"Saved. Seat it with: -s {quoted(_spec(self._own.save))}"]

    def _sections(self) -> list[Section]:
        progress = {each.players: each for each in self._notes.progress}
        results = [
            {
                "players": each.players,
                "opponents": each.rival,
                merit(each.after.setup).removeprefix("strategy_"): each.win_rate,
                "gain": each.gain,
                "improved": each.gain.low > 0,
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
        curves = {f"{players_text(players)}": points for players, points in series.items()}
        note = f"The gain is over {results[0]['opponents']} in its place, on the same deals."
        hidden = ["opponents"] if setup.is_cooperative else []
        return [
            Section(
                "Confirmation",
                [ResultTable("confirmation", results, "On fresh deals", note, hidden)],
            ),
            Section(
                "The learning curve",
                [
                    Curves(
                        "learning_curve",
                        title,
                        curves,
                        "games of training",
                        figure.replace("_", " "),
                    ),
                    ResultTable("learning_curve", rows, in_terminal=False, in_report=False),
                ],
                "Steps get smaller towards the end, which lifts and flattens the curve. Whether "
                "more would help shows only with a larger budget.",
            ),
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
        table = ResultTable("checkpoints", rows, in_terminal=False, in_report=False)
        note = (
            "This shows progress even when the first opponent is beaten in every game. The curve "
            "ends at a fair share of the wins. If a checkpoint is clearly above that, it is saved "
            "in place of the last one."
        )
        return [Section("Among the finished player", [chart, table], note)]


def _spec(file: str) -> str:
    return f"learned:file={file}"


def train(
    game: str | Game,
    *,
    save: PathLike,
    teacher: StrategySpec | None = None,
    against: StrategySpec | None = None,
    budget: int | float | str | None = None,
    **common: Unpack[StudyArguments],
) -> Training:
    """Let a player teach itself the game, and write it to `save`, a `.npz` file.

    `train(game, players=4, save="bot.npz")`, and then `strategies="learned:file=bot.npz"`.

    It starts from `teacher`: by default the game's default strategy; `"none"`; or `"master"` or
    `"learned:file=FILE"`, to go on from that player. With `against`, it holds one seat among that
    strategy, and learns to exploit it. `budget` is the games of training at each player count, by
    default about three minutes' worth on two cores, and `games` those for the confirmation.
    """
    own = {"save": save, "teacher": teacher, "against": against, "budget": budget}
    return Training._perform(game, own, **common)
