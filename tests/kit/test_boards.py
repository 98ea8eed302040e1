"""Boards: their neighbours, distances, groups and majorities, and the maps that are drawn."""

from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.play.match import Match
from tests.browser import opened
from tests.command_line import run
from tests.small import EXAMPLES


def next_to(board, label):
    return [board.labels[each] for each in board.neighbours(board[label])]


def test_hexes():
    board = ms.hexes(5)
    assert len(board) == 61
    assert next_to(board, "e5") == ["d4", "d5", "e4", "e6", "f4", "f5"]
    assert next_to(board, "a1") == ["a2", "b1", "b2"]
    rings = [board.distance(board["e5"], place) for place in board]
    assert [rings.count(ring) for ring in range(5)] == [1, 6, 12, 18, 24]
    assert next_to(ms.hexes(3, rows=3), "b1") == ["a1", "a2", "b2", "c1", "c2"]


def test_squares_and_tracks():
    plain, kings = ms.squares(4, 3), ms.squares(4, 3, diagonals=True)
    assert next_to(plain, "a1") == ["b1", "a2"]
    assert (plain.distance(0, 11), kings.distance(0, 11)) == (5, 3)
    assert (ms.track(10).distance(1, 9), ms.track(10, loop=True).distance(1, 9)) == (8, 2)


TABLE = 'name,neighbours,worth\nPort,"Old Town, Mill",2\nOld Town,Mill,1\nMill,,3\nIsle,,1\n'


def test_a_graph_from_a_table_is_that_from_a_dictionary():
    Path("map.csv").write_text(f"```\n{TABLE}```\n", encoding="utf-8")
    table = ms.graph(ms.Cards(Path("map.csv").resolve(), count=1))
    written = ms.graph({"Port": ["Old Town", "Mill"], "Old Town": "Mill", "Mill": [], "Isle": []})
    assert table.adjacency == written.adjacency == ((1, 2), (0, 2), (0, 1), ())
    assert table.distance(table["Port"], table["Isle"]) == 9999


def test_a_misspelt_neighbour_is_refused():
    with pytest.raises(ms.InputError, match=r"'Mil'.*Mill"):
        ms.graph({"Port": ["Mil"], "Mill": []})


FIELD = ms.squares(3, 3)
OWNERS = [0, 0, 1, 1, 0, 1, 0, 1, 1]


class Farm(ms.Kit):
    owner = ms.OneOf(ms.SEAT).per(FIELD)
    sheep = ms.Count(0).per(FIELD, ms.SEAT)
    found = ms.Count().per(ms.Axis("question", 7))
    points = ms.Points()


@ms.move(source=FIELD, to=FIELD.next_to("source"))
def survey(state, seat, source, to):
    for place in FIELD:
        state.owner[place] = OWNERS[place]
    state.sheep[0, 0] = state.sheep[0, 1] = state.sheep[1, 1] = 2
    state.found[0] = sum(FIELD.group(FIELD["a1"], state.owner))
    state.found[1] = FIELD.largest_group(state.owner, 1)
    state.found[2] = len(ms.majority(state.sheep[0]))
    state.found[3] = len(ms.majority(state.sheep[0], ties=True))
    state.found[4] = ms.majority(state.sheep[1])[0]
    state.found[5] = len(ms.majority(state.sheep[2], ties=True))
    state.found[6] = FIELD.distance(source, to) + len(FIELD.neighbours(4))
    state.over = True


@pytest.mark.parametrize("plain", [False, True])
def test_rules_find_groups_and_majorities(plain):
    game = ms.assemble(Farm, name="farm", players=2, moves=[survey])
    match = Match(make_rules(game, 2, {}, plain=plain), seed=1)
    assert len(match.legal_moves()) == 24
    match.apply(match.legal_moves()[-1])
    assert list(match.table.found) == [5, 4, 0, 2, 1, 0, 5]


def test_the_replay_draws_the_map(tmp_path):
    page = tmp_path / "map.html"
    command = ["replay", "hex-map", "--load", str(EXAMPLES / "hex_map.py"), "--players", "2"]
    command += ["--set", "rounds=1", "--seed", "1", "--plain"]
    lines = run(*command).stdout.splitlines()
    row = next(number for number, line in enumerate(lines) if line.split()[:2] == ["e1", "e2"])
    assert lines[row + 1].split() == ["s1:4", "1", "2", "3", "2", "1", "s2:4"]
    assert run(*command, "--report", str(page)).returncode == 0
    with opened(page) as shown:
        places = shown.locator(".map .place")
        assert places.count() == 61
        first, second, below = (places.nth(n).bounding_box() for n in (0, 1, 6))
        assert first["x"] < below["x"] < second["x"] and first["y"] == second["y"] < below["y"]
        assert shown.locator(".place [title='seat 2\\'s 4 troops']").count() == 1
