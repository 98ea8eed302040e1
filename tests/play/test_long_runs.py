"""What changes in a long run changes no row."""

import pytest

import meeplesim as ms
from meeplesim._src.sim.play import batch, engine, jobs


def test_a_long_run_has_chunks_of_the_usual_size_and_plays_the_same_games(monkeypatch):
    table = {"strategies": "close-gaps:takes=never", "games": 1300, "seed": 1, "rows": True}
    usual, inlined, sizes = ms.simulate("lost-cities", **table), [], set()
    direct_ask, play = engine.direct_ask, engine.Engine.play
    monkeypatch.setattr(jobs, "_DEALS_IN_A_LONG_RUN", 1000)
    monkeypatch.setattr(batch, "_CHUNK_GAMES", 10)
    monkeypatch.setattr(engine, "direct_ask", lambda *a: inlined.append(a) or direct_ask(*a))
    monkeypatch.setattr(engine.Engine, "play", lambda *a: sizes.add(a[2]) or play(*a))
    assert ms.simulate("lost-cities", **table).rows.equals(usual.rows)
    assert len(inlined) == 1 and max(sizes) == 10


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cardcassonne", "lost-cities-board"])
def test_a_long_run_plays_by_its_own_rules_and_player_count(monkeypatch, game):
    tables = [{"players": 2}, {"players": 3}, {"players": 3, "set": {"rounds": 2}}]

    def rows():
        shared = {"strategies": "greedy", "games": 300, "seed": 1, "rows": True}
        return [ms.simulate(game, **shared, **table).rows for table in tables]

    usual = rows()
    monkeypatch.setattr(jobs, "_DEALS_IN_A_LONG_RUN", 1)
    assert all(long.equals(short) for long, short in zip(rows(), usual, strict=True))
