"""`replay` and `play`."""

import os
import re
from pathlib import Path

import pytest

import meeplesim as ms
from tests.browser import opened
from tests.command_line import refusal, run
from tests.storage.runs import MINE

FIXTURES = Path(__file__).parents[1] / "fixtures"
RECORDED = {
    "cardcassonne": {"players": 3, "set": "rounds=3"},
    "lost-cities-board": {"players": 2, "set": ["rounds=2", "removed_cards=60"]},
    "lost-cities": {"set": ["rounds=2", "colours=3"]},
}
LINEUP = {"strategies": ["greedy", "random"], "seed": 1}


@pytest.mark.parametrize("game", RECORDED)
def test_a_recorded_game_is_told_as_before(game):
    """After a deliberate change of rules, raise the game's version and run with RECORD=1."""
    text, file = f"{ms.replay(game, **LINEUP, **RECORDED[game])}\n", FIXTURES / f"{game}.txt"
    if os.environ.get("RECORD"):
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("game", RECORDED)
def test_any_stored_game_is_replayed_and_its_scoring_adds_up(game):
    options = {"seat_bonus": [2]} | ({} if game == "cardcassonne" else {"turn_limit": 200})
    table = {"strategies": ["expert", "random"], "set": options}
    rows = ms.simulate(game, games=20, seed=1, out="run", **table).rows
    for number in (1, 8, 20):
        replay, scores = ms.replay("run", number=number), rows.query("game == @number")["score"]
        assert replay.as_stored and replay.seats["score"].tolist() == scores.tolist()
        assert replay.scoring.groupby("seat")["points"].sum().tolist() == scores.tolist()
        assert "not itemised" not in set(replay.scoring["item"])
    assert "no game 21" in refusal("replay", "run", "--number", 21)
    assert "takes no seed" in refusal("replay", "run", "--seed", 2)


def test_picks_are_the_extremes_of_the_rows():
    table = {"strategies": "greedy", "games": 300, "seed": 1}
    rows = ms.simulate("cardcassonne", out="run", **table).rows
    games = rows.groupby("game")
    margins = games["score"].agg(lambda scores: scores.max() - scores.nlargest(2).iloc[1])
    standings = rows.filter(like="standing_")
    behind = (standings.groupby(rows["game"]).transform("max") - standings).max(axis=1)
    comeback = rows["game"][behind[rows["win"] > 0].idxmax()]
    expected = {"closest": margins.idxmin(), "blow-out": margins.idxmax(), "comeback": comeback}
    for pick, number in expected.items():
        assert ms.replay("run", pick=pick).number == number
        assert ms.replay("cardcassonne", pick=pick, **table).number == number


def test_a_replay_says_when_the_code_has_changed():
    Path("mine.py").write_text(MINE, encoding="utf-8")
    ms.simulate("cardcassonne", load="mine.py", strategies=["mine", "greedy"], games=2, out="run")
    Path("mine.py").write_text(MINE.replace("= 0", "= -1"), encoding="utf-8")
    replay = ms.replay("run")
    assert replay.as_stored is False and "strategy mine has changed" in replay.warnings[0]
    assert "The code has changed: the stored game ended" in replay.warnings[1]


def test_a_seats_view_keeps_the_others_secrets():
    moves = ms.replay("cardcassonne", seat=2, **LINEUP).moves
    hidden = moves[moves["text"].str.contains("face down in")]
    assert set(hidden.query("seat == 1")["text"].str[:20]) == {"lay a card face down"}
    assert hidden.query("seat == 1")["move"].isna().all()
    assert hidden.query("seat == 2")["move"].notna().all()
    draws = ms.replay("lost-cities", seat=2, **LINEUP).moves
    assert set(draws[draws["text"].str.contains("gets the")]["seat"]) == {2}


@pytest.mark.slow
@pytest.mark.parametrize("game", RECORDED)
def test_the_page_steps_with_the_keys_from_any_view(game, tmp_path):
    replay = ms.replay(game, report="game.html", **LINEUP, **RECORDED[game])
    with opened(tmp_path / "game.html", width=390) as page:
        for key in ("ArrowRight",) * 6 + ("ArrowLeft",):
            page.keyboard.press(key)
        assert replay.moves["text"][4] in page.inner_text("#told")
        assert page.locator("#seats .back").count() == 0 < page.locator("#middle .piece").count()
        page.select_option("#view", label="As seat 1 sees it")
        assert page.locator("#seats .seat").nth(1).locator(".back").count() > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.select_option("#view", label="Everything open")
        page.keyboard.press("End")
        page.keyboard.press("ArrowLeft")
        totals = re.findall(r"total\s+(-?\d+)", page.inner_text("#scoring").replace("−", "-"))
        assert list(map(int, totals)) == replay.seats["score"].tolist()


@pytest.mark.parametrize("game", RECORDED)
def test_a_person_plays_to_the_end(game):
    command = ("play", game, "-s", "greedy", "--seat", 2, "--set", "rounds=1", "--seed", 1)
    done = run(*command, typed="1\n" * 300)
    assert done.returncode == 0 and re.search(
        r"(wins|share the win,) with -?\d+ points", done.stdout
    )
    others = re.findall(r"Seat 1 \(greedy\)\n(?:.*\n)*?  hand: +(.*)", done.stdout)
    assert others and not any(re.search("red|green|blue|yellow", hand) for hand in others)


def test_a_mistyped_move_asks_again_and_a_hint_makes_no_move():
    done = run("play", "lost-cities", "--seed", 1, typed="99\n\nred\nh\n")
    assert done.returncode == 0 and done.stdout.count("is not one of the moves") == 3
    assert re.search(r"search would choose \d+: ", done.stdout)
    assert "Seat 1: " not in done.stdout and done.stdout.endswith("You have left the game.\n")
