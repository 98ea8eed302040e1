"""`train`, on a game whose best play is known."""

import shlex
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.learn.trainer import Trainer
from tests.command_line import refusal, run
from tests.learn.conftest import NIM, PERFECT, simulate, train


def test_with_no_teacher_it_finds_the_best_play(training, bot):
    # The deal decides a game between perfect players, so any slip shows as a deal lost twice.
    rows = simulate("learned:file=bot.npz", PERFECT, rows=True).rows
    assert (rows.groupby(["deal", "strategy"], observed=True)["win"].sum() == 1).all()
    assert training.findings[0].startswith("It got stronger") and training.warnings == []
    curve = training.learning_curve
    assert len(curve) == 11 and curve["win_rate"].iloc[0] < 0.7 < 0.9 < curve["win_rate"].iloc[-1]
    assert (
        training.figures == ["learning_curve", "checkpoints"]
        and len(training.plot("learning_curve").axes[0].lines) > 0
    )


def test_the_file_depends_on_the_seed_and_not_on_the_workers():
    for name, workers, seed in (("a", 1, 1), ("b", 3, 1), ("c", 1, 2)):
        train(f"{name}.npz", workers=workers, seed=seed, games=2)
    first, same, other = (Path(f"{name}.npz").read_bytes() for name in "abc")
    assert first == same != other


def test_it_cannot_see_what_is_hidden_and_says_that_it_gained_nothing():
    result = train(set="guessing=true", budget=20_000, games=20_000)
    assert result.confirmation["win_rate"][0] == pytest.approx(0.5, abs=0.015)
    assert result.findings[0].startswith("It did not get stronger")


def test_a_best_response_exploits_a_habit_but_not_perfect_play():
    habit, perfect = train(against="tabled", budget=8000), train(against=PERFECT)
    assert habit.confirmation["win_rate"][0] > 0.99 and "can be exploited" in habit.findings[0]
    assert perfect.findings[0].startswith("No way to exploit")


@pytest.mark.slow
def test_it_says_when_games_stall():
    with pytest.raises(ms.RunError, match="decisions"):
        train(set="passing=true", teacher="tabled:takes=0,1,2,3", budget=400)
    assert Path("bot.npz").exists()


def test_going_on_keeps_the_other_player_counts_and_is_judged_against_the_start(bot):
    before = simulate("learned:file=bot.npz", "random", rows=True).rows
    result = train(teacher="learned:file=bot.npz", players=3, out="run")
    assert result.confirmation["opponents"][0].startswith("learned:file=@")
    after = simulate("learned:file=bot.npz", "random", players="2,3", rows=True)
    assert after.warnings == []
    assert after.rows.query("players == 2")["win"].tolist() == before["win"].tolist()
    saved = bot.read_bytes()
    assert ms.resume("run", games=3000).games > result.games and bot.read_bytes() == saved


def test_an_interrupt_saves_what_it_has_and_says_how_to_go_on(monkeypatch):
    learn = Trainer.learn

    def interrupted(self, budget):
        for _ in learn(self, budget):
            yield
            if self.games >= 800:
                raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(ms.Interrupted) as stop:
        patched.setattr(Trainer, "learn", interrupted)
        train()
    message, _, command = str(stop.value).partition(". To go on: ")
    assert message == "Interrupted; bot.npz has what it learned in 800 games"
    done = run(*shlex.split(command)[1:], "--games", "100")
    assert done.returncode == 0 and "from learned:file=bot.npz" in done.stdout


def test_a_failure_of_the_game_names_its_line():
    with pytest.raises(ms.RunError, match=r"nim\.py\W+(line )?32"):
        train(set="trap=4")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--save notes.txt", "NAME.npz"),
        ("--save nowhere/bot.npz", "no folder nowhere"),
        ("--save bot.npz -s random", "No such option"),
        ("--save bot.npz --budget 0", "budget must be"),
        ("--save bot.npz --teacher master", "no master ships with nim"),
        ("--save bot.npz --plain", "--plain"),
    ],
)
def test_bad_input_is_refused_before_any_training(arguments, cause):
    assert cause in refusal("train", "nim", "--load", NIM["load"], *arguments.split())
    assert not list(Path().iterdir())
