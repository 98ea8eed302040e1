import pytest

from meeplesim._src.sim.play import batch
from tests.storage.runs import MINE, SMALL_CHUNK


@pytest.fixture(autouse=True)
def with_a_users_strategy(tmp_path):
    (tmp_path / "mine.py").write_text(MINE, encoding="utf-8")


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(batch, "_CHUNK_GAMES", SMALL_CHUNK)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"
