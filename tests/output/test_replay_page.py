"""The page of an analysed replay, in real browsers."""

import json
import re
from pathlib import Path

import pytest

import meeplesim as ms
from tests.browser import in_both_browsers, is_in_view, opened, text_of

TABLE = {"players": 3, "strategies": ["greedy", "random"], "set": "rounds=2", "seed": 1}
ANALYSIS = {"analyse": True, "rollout": "greedy", "budget": 40_000}
NAMED_FACE_DOWN = re.compile(r"lay a (?!card )[\w ]+ face down")
EVERY_SCREEN = """read => {
    const found = [];
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "Home" }));
    for (let screen = 0; screen <= document.getElementById("slider").max; screen++) {
        found.push(document.querySelector(read).outerHTML);
        document.getElementById("forward").click();
    }
    return found;
}"""


@pytest.fixture(scope="module")
def game_page(tmp_path_factory):
    return tmp_path_factory.mktemp("replay") / "game.html"


@pytest.fixture(scope="module")
def replay(game_page):
    return ms.replay("cardcassonne", report=game_page, **TABLE, **ANALYSIS)


def numbers(pattern, text):
    return [int(number) for number in re.findall(pattern, text)]


@pytest.mark.slow
def test_a_seats_view_holds_no_hidden_card_anywhere_in_the_page(replay, game_page):
    slips = replay.costly_moves
    secret = slips[(slips["text"] + slips["better"]).str.contains("face down")]
    viewer = next(seat for seat in (1, 2, 3) if (secret["seat"] != seat).any())
    # A page that is made for the seat has no other view, so it shows what the seat may know.
    alone = ms.replay("cardcassonne", seat=viewer, report="alone.html", **TABLE)
    own = {*alone.moves["text"], *slips.query("seat == @viewer")["better"]}
    allowed = set(NAMED_FACE_DOWN.findall(" | ".join(own)))
    with opened(game_page) as page:
        assert set(NAMED_FACE_DOWN.findall(page.inner_html("#moments"))) - allowed
        page.select_option("#view", label=f"As seat {viewer} sees it")
        everything = "".join(page.evaluate(EVERY_SCREEN, "main"))
        assert set(NAMED_FACE_DOWN.findall(everything)) == allowed
        costly = page.locator("#moments > div").last.inner_text()
        assert set(numbers(r"Move \d+ \(seat (\d)", costly)) <= {viewer}
        tables = page.evaluate(EVERY_SCREEN, "#table")
    with opened(Path("alone.html").absolute()) as page:
        assert page.evaluate(EVERY_SCREEN, "#table") == tables


def test_a_page_for_one_seat_has_no_hidden_card_in_its_data():
    replay = ms.replay("cardcassonne", seat=1, **TABLE, **ANALYSIS | {"budget": 10_000})
    own = [*replay.moves.query("seat == 1")["text"], json.dumps(replay.to_dict()["costly_moves"])]
    assert {row["seat"] for row in replay.to_dict()["costly_moves"]} <= {1}
    named = set(NAMED_FACE_DOWN.findall(replay.to_html()))
    assert named and named == set(NAMED_FACE_DOWN.findall(" | ".join(own)))


@pytest.mark.slow
def test_the_chances_add_up_and_each_moment_shows_those_of_its_own_move(replay, game_page):
    totals = replay.chances.groupby("after_move")["chance"].sum()
    assert totals.to_numpy() == pytest.approx(1)
    assert len(replay.turning_points) and len(replay.costly_moves)
    with opened(game_page, width=1280) as page:
        for view in range(4):
            page.select_option("#view", index=view)
            for moment in page.locator("#moments button").all():
                moment.click()
                (move,) = numbers(r"move (\d+) of", page.inner_text("#told"))
                assert f"Chances after move {move}:" in page.inner_text("#chances")
                chances = numbers(r"(\d+)%", page.inner_text("#chances"))
                assert 99 <= sum(chances) <= 101
                for seat, now in re.findall(r"(\d)'s chance .* to (\d+)%", moment.inner_text()):
                    assert chances[int(seat) - 1] == int(now)


@pytest.mark.slow
def test_the_scores_agree_with_the_sheets_and_the_last_screen_names_the_winner(replay, game_page):
    final = replay.seats.sort_values("score", ascending=False)
    with opened(game_page) as page:
        page.click("#later")
        totals = numbers(r"total\s+(\d+)", page.inner_text("#table"))
        assert totals == replay.scoring.query("round == 1").groupby("seat")["points"].sum().tolist()
        assert not numbers(r"score\s*(\d+)", page.inner_text("#table"))
        page.click("#forward")
        assert numbers(r"score\s*(\d+)", page.inner_text("#table")) == totals
        page.keyboard.press("End")
        assert numbers(r"(\d+) points", page.inner_text("#table")) == final["score"].tolist()
        assert not numbers(r"score\s*(\d+)", page.inner_text("#table"))
        assert f"Seat {final['seat'].iloc[0]} " in page.inner_text(".winner")
        assert replay.findings[0] in page.inner_text("#told")


@pytest.mark.slow
@in_both_browsers
def test_a_costly_move_comes_into_view_and_a_reload_keeps_it(open_page, replay, game_page):
    slip = replay.costly_moves.iloc[-1]
    with open_page(game_page, width=1280) as page:
        assert is_in_view(page, "#middle")
        page.click("#moments > :last-child > :last-child")
        for _ in range(2):
            assert slip["text"] in text_of(page, "#told")
            assert slip["better"] in text_of(page, "#remarks")
            for part in ("#told", "#remarks", "#chances", "#chart", "#middle"):
                assert is_in_view(page, part), part
            page.reload()


@pytest.mark.slow
def test_on_a_phone_the_bar_stays_small_and_a_moment_brings_the_board_back(replay, game_page):
    with opened(game_page, width=390) as page:
        for moment in page.locator("#moments button").all():
            moment.click()
            assert page.locator("#bar").bounding_box()["height"] < 800 / 4
            assert all(is_in_view(page, part) for part in ("#remarks", "#chances", "#middle"))
        page.select_option("#view", label="As seat 2 sees it")
        page.click("#later")
        shown = page.inner_text("#play")
        page.reload()
        assert page.inner_text("#play") == shown
        assert page.input_value("#view") == "As seat 2 sees it"
