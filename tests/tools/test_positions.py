"""`match`, `replay --analyse`, and the advice in `play`."""

import copy
import pickle
import re
from collections import Counter

import pytest

import meeplesim as ms
from tests.browser import opened
from tests.command_line import ROOT, refusal, run
from tests.small import EXAMPLES
from tests.strategies.test_search import GAME as GAMBLE

COPIES = [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
SHORT = {"strategies": ["greedy", "random"], "set": ["rounds=1", "colours=3"], "seed": 1}
HAND = ["red wager", "red 2", "red 3", "red 9", "green 4", "white 5", "blue 6", "yellow 10"]


def test_a_match_plays_the_game_that_replay_shows():
    replay, match = (
        ms.replay("lost-cities", deal=3, **SHORT),
        ms.match("lost-cities", deal=3, **SHORT),
    )
    by_hand = match.copy()
    while not match.over:
        by_hand.play(match.play().upper())
    assert match.scores == by_hand.scores == replay.seats["score"].tolist()
    assert match.winners == replay.seats.query("won")["seat"].tolist()
    assert len(match.history) == len(replay.moves) and (match.seat, match.moves) == (None, [])


@pytest.mark.parametrize(
    ("game", "hand", "field"),
    [
        ("lost-cities", HAND, "cards"),
        ("lantern-market", [0, 0, 9], "hand"),
        ("cardcassonne", None, "hand"),
        ("lost-cities-board", None, "cards"),
    ],
)
def test_a_seat_is_dealt_the_hand_that_is_asked_for(game, hand, field):
    table = {"load": EXAMPLES / "lantern_market.py", "players": 2}

    def dealt(**more):
        match = ms.match(game, **table, **more)
        while not any(match.view(2)["me"][field]):  # the set-up may ask for a decision first
            match.play(match.moves[-1])
        return match.view(2)["me"][field]

    hand = hand or dealt(seed=9)
    held = dealt(seed=1, hands={2: hand})
    if game == "lantern-market":
        assert held[0] >= 2 and held[9] >= 1 and sum(held) == 7
    else:
        assert (
            hand and Counter(hand) <= Counter(held) and all(isinstance(each, str) for each in held)
        )


def test_a_game_made_with_the_kit_deals_a_chosen_hand_and_plays_on():
    table = {"load": EXAMPLES / "garden.py", "players": 2, "plain": True, "seed": 1}
    match = ms.match("garden", hands={2: ["Orchid", "Bee"]}, **table)
    assert {"Orchid", "Bee"} <= set(match.view(2)["me"]["hand"])
    assert match.view(1)["me"]["known.hand"][2] == []
    while not match.over:
        match.play()
    assert "Orchid" in str(match.view(1)["table"]["bed"])


@pytest.mark.parametrize(
    ("act", "told"),
    [
        (lambda: ms.match("lost-cities", hands={1: ["red 2"], 2: ["red 2"]}), "only 1 × red 2"),
        (lambda: ms.match("lost-cities", hands={1: [*HAND, "blue 2"]}), "dealt 8 cards, not 9"),
        (lambda: ms.match("lost-cities", hands={1: ["red 11"]}), "unknown card"),
        (lambda: ms.match("lost-cities", hands=["red 2"]), "by seat"),
        (lambda: ms.match(GAMBLE, hands={1: [1]}), "deals no hands"),
        (lambda: ms.match("lost-cities").play("draw_deck"), "unknown legal move"),
        (lambda: ms.match("lost-cities").view(3), "from 1 to 2"),
    ],
)
def test_bad_input_is_refused(act, told):
    with pytest.raises(ms.InputError, match=told):
        act()


@pytest.mark.parametrize("copied", COPIES)
def test_a_copy_goes_on_alike_and_apart(copied):
    match = ms.match("lost-cities", **SHORT)
    for _ in range(9):
        match.play()
    twin = copied(match)
    ahead = [twin.play() for _ in range(20)]
    assert len(match.history) == 9 and [match.play() for _ in range(20)] == ahead
    replay = ms.replay("lost-cities", **SHORT)
    assert copied(replay).to_dict() == replay.to_dict()


def test_chances_cover_the_truth():
    covered = []
    for seed in range(20):
        match = ms.match(GAMBLE, set={"safe": 80, "gamble": 40}, seed=seed)
        chances = match.chances(200)
        moves, truth = chances.moves, [0.8] + [0.4] * 9
        assert moves["name"][0] == "move 0" and chances.findings[0].startswith("The best move")
        covered += list((moves["chance_low"] <= truth) & (truth <= moves["chance_high"]))
    assert 0.9 <= sum(covered) / len(covered) < 1


def test_chances_do_not_peek():
    def chances(theirs):
        match = ms.match("lost-cities", seed=1, set="rounds=1", hands={1: HAND, 2: theirs})
        return match.chances(20, rollout="greedy").to_dict()

    assert chances(["red 10", "red 8"]) == chances(["blue 2"])


def analysed(seed, **odds):
    return ms.replay(GAMBLE, set=odds, seed=seed, analyse=True, budget=8000)


def test_a_costly_move_is_found_and_none_is_made_up():
    replay = analysed(1, safe=90, gamble=30)
    (slip,) = replay.costly_moves.itertuples()
    assert replay.moves["move"][0] != 0 and slip.better == "move 0"
    assert slip.loss_low < 0.6 < slip.loss_high
    assert replay.chances["chance"].tolist()[-2:] == replay.seats["won"].astype(float).tolist()
    assert sum(len(analysed(seed, safe=50, gamble=50).costly_moves) for seed in range(40)) <= 3


@pytest.mark.slow
def test_the_page_draws_the_chances_and_leads_to_each_moment(tmp_path):
    more = {"analyse": True, "rollout": "greedy", "budget": 20_000, "report": "game.html"}
    replay = ms.replay("lost-cities", **SHORT, **more)
    moments = len(replay.turning_points) + len(replay.costly_moves)
    assert "--analyse" in replay.command and "Costly moves" in str(replay)
    with opened(tmp_path / "game.html", width=390) as page:
        assert page.locator("#chart polyline").count() == 2
        assert page.locator("#chart .moment").count() == moments > 0
        page.locator("#moments button").last.click()
        assert replay.costly_moves["text"].iloc[-1] in page.inner_text("#told")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "are for --analyse" in refusal("replay", "lost-cities", "--budget", 5)


def test_play_gives_the_chances_as_a_hint_and_offers_a_review():
    command = ("play", "gamble", "--load", ROOT / "tests/strategies/test_search.py")
    done = run(*command, "--set", "safe=100", "--set", "gamble=10", "--seed", 1, typed="h\n5\ny\n")
    assert re.search(r" 1 +move 0 +100", done.stdout), done.stdout
    assert "Move 1 (seat 1: move 4): better was to move 0" in done.stdout


def test_chances_follow_the_kind_of_game():
    table = {"load": ROOT / "tests/studies/outcomes_truth.py", "seed": 1, "plain": True}
    together = ms.replay("rescue", players=2, analyse=True, budget=50, **table)
    assert together.chances["chance"].tolist()[-2:] in ([0, 0], [1, 1])
    with pytest.raises(ms.InputError, match="played for a score"):
        ms.match("race", players=1, **table).chances()
    alone = ms.env("rescue", players=1, against=[], **table)
    assert alone.reset()[1]["seat"] == 1
