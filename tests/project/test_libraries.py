"""What an old version of a dependency, or another system, has broken. CI runs both ends."""

import os
from pathlib import Path

import filelock
import pytest

import meeplesim as ms
from meeplesim._src.sim.basics.command_line import quoted
from tests.command_line import run_process


def test_the_optimiser_searches_a_single_option():
    asked = {"targets": "mean_score=40", "vary": "joker_points=0..20", "no_retune": True}
    result = ms.balance("cardcassonne", budget=2000, games=100, set="rounds=1", seed=1, **asked)
    assert result.games > 100


def test_a_disk_without_locks_is_named(monkeypatch):
    def refuse(*arguments, **keywords):
        raise NotImplementedError

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    with pytest.raises(ms.InputError, match="cannot lock files"):
        ms.simulate("cardcassonne", games=1, out="run")


def test_words_are_quoted_for_cmd_exe(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(os, "name", "nt")
        words = [quoted(each) for each in ("a b", "x=[1,2]", "claim(round<2)")]
    assert words == ['"a b"', "x=[1,2]", '"claim(round<2)"']


def test_an_annotation_in_place_of_a_field_is_refused():
    class Purse(ms.Kit):
        coins: ms.Count(0)

    with pytest.raises(ms.InputError, match="coins must be a field"):
        ms.assemble(Purse, name="purse", players=2, moves=[ms.move()(lambda state, seat: None)])


def test_a_users_file_may_be_named_like_one_of_pythons():
    Path("turtle.py").write_text("def slowest(view):\n    return view.legal.words[0] * 0\n")
    Path("mine.py").write_text(
        "import meeplesim as ms\nfrom turtle import slowest\n\n@ms.strategy('cardcassonne')\n"
        "def mine(view):\n    return ms.legal_moves(view)[slowest(view)]\n"
    )
    done = run_process(
        "simulate", "cardcassonne", "--load", "mine.py", "-s", "mine", "--games", "2"
    )
    assert done.returncode == 0, done.stderr
