"""No trained player is lost: not by saving, by an interrupt, or by an edit to the card table."""

import shutil
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.learn.trainer import Trainer
from tests.command_line import ROOT
from tests.learn.conftest import NIM, simulate, train
from tests.small import EXAMPLES


def test_a_player_that_is_replaced_is_kept_as_a_backup(bot):
    good = bot.read_bytes()
    train(budget=80, games=2)
    train(budget=160, games=2)
    assert Path("bot.backup1.npz").read_bytes() == good != Path("bot.backup2.npz").read_bytes()
    assert not list(Path().glob("*checkpoint*"))


def test_the_other_player_counts_stay_in_the_file(bot):
    before = simulate("learned:file=bot.npz", "random").strategies
    train(players=3, budget=80, games=2)
    assert simulate("learned:file=bot.npz", "random").strategies.equals(before)
    assert simulate("learned:file=bot.npz", players=3).warnings == []
    with pytest.raises(ms.InputError, match="also holds a player for 2 players"):
        train(players=3, teacher="tabled")


def test_an_unfinished_training_leaves_the_saved_player_and_a_recent_checkpoint(bot, monkeypatch):
    good, learn, on_disk = bot.read_bytes(), Trainer.learn, []

    def interrupted(self, budget):
        for _ in learn(self, budget):
            yield
            if self.games >= 1100:
                on_disk.append(Path("bot.checkpoint1.npz").exists())  # as a kill would leave it
                raise KeyboardInterrupt

    monkeypatch.setattr(Trainer, "learn", interrupted)
    with pytest.raises(ms.Interrupted, match=r"--teacher learned:file=bot\.checkpoint1\.npz"):
        train()
    assert on_disk == [True] and bot.read_bytes() == good


def test_run_leaves_a_player_that_was_trained_further():
    shutil.copy(NIM["load"], "nim.py")
    lines = ['game = "nim"', 'load = "nim.py"', "[train]", 'save = "bot.npz"', "budget = 80"]
    Path("list.toml").write_text("\n".join([*lines, "games = 20", "players = 2"]))
    ms.run("list.toml", out="results", seed=1)
    train(teacher="learned:file=bot.npz", games=2)
    better = Path("bot.npz").read_bytes()
    ms.run("list.toml", out="results")
    assert Path("bot.npz").read_bytes() == better


@pytest.mark.slow
def test_a_player_follows_cards_by_name():
    for file in EXAMPLES.glob("garden.*"):
        shutil.copy(file, ".")
    garden = {"game": "garden", "load": "garden.py", "players": 2, "seed": 1, "games": 3000}

    def among_random():
        result = ms.simulate(strategies=["learned:file=bot.npz", "random"], **garden)
        return result.strategies.win_rate[0]

    ms.train(save="bot.npz", budget=8000, **garden)
    before = among_random()
    header, *rows = Path("garden.csv").read_text("utf-8").splitlines()
    Path("garden.csv").write_text("\n".join([header, *sorted(rows)]), "utf-8")
    after = among_random()
    assert before > 0.75 and after == pytest.approx(before, abs=0.03)
    Path("garden.csv").write_text("\n".join([header, "Acorn,8,tree,20,,0", *rows]), "utf-8")
    result = ms.train(save="bot.npz", teacher="learned:file=bot.npz", budget=8000, **garden)
    assert result.confirmation.improved[0]


def test_a_player_of_format_2_opens():
    player = f"learned:file={ROOT / 'tests' / 'fixtures' / 'learned-2' / 'nim.npz'}"
    assert simulate(player, "random").strategies.win_rate[0] > 0.9
