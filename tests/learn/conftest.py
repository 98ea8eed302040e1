import shutil
from pathlib import Path

import pytest

import meeplesim as ms

NIM = {"game": "nim", "load": Path(__file__).with_name("nim.py"), "players": 2, "seed": 1}
PERFECT = "tabled:takes=1,1,2,3"


def train(save="bot.npz", **more):
    return ms.train(**NIM | {"save": save, "budget": 2000, "games": 2000} | more)


def simulate(*strategies, **more):
    return ms.simulate(**NIM | {"strategies": list(strategies), "games": 2000} | more)


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    return train(tmp_path_factory.mktemp("nim") / "bot.npz", budget=20_000)


@pytest.fixture
def bot(training):
    """A perfect player of Nim, as a file in the test's own folder."""
    return Path(shutil.copy(training.file, "bot.npz"))
