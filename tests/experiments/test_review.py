"""`review`, on a game with planted faults and no strategy but `random`."""

import shlex
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.analysis.conduct.conductor import planned
from meeplesim._src.analysis.experiments.index import Index
from meeplesim._src.analysis.experiments.review.notes import SEATS, ReviewNotes
from meeplesim._src.analysis.experiments.review.result import Review
from tests.browser import opened
from tests.command_line import refusal, run
from tests.studies import outcomes_truth, trades

pytestmark = pytest.mark.slow
TRADES = {"game": "trades", "load": trades.__file__, "seed": 1, "workers": 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("review")


@pytest.fixture(scope="module")
def review(folder):
    return ms.review(budget="400k", out=folder, **TRADES)


def verdicts(result):
    return result.verdicts.set_index("question")


def test_it_trains_a_player_and_finds_what_was_planted(review):
    answers = verdicts(review).answer
    assert review["Seats"].players == [2, 3] and review["Training"].confirmation.improved.all()
    assert not verdicts(review).needs_a_look["Are the seats fair?"]
    assert answers["How much is skill?"] == "Better play wins"
    assert answers["Is any route dominant or dead?"] in ("Weak: mining", "Dead: mining")
    assert answers["Is any move or card dominant or dead?"].startswith("Dominant: farm. Dead: ")
    assert "paint" not in answers["Which options matter most?"]
    assert "moves" in answers["Does a finding depend on the players?"]
    assert answers["Does a finding rest on an assumed rule?"] == "Yes, on head_start"
    assert all("±" in detail or " to " in detail for detail in review.verdicts.detail)


def test_an_unfair_seat_is_found_and_the_seed_gives_the_same_again():
    asked = TRADES | {"budget": "30k", "players": 2, "set": {"head_start": 30}}
    first, again = ms.review(**asked), ms.review(**asked | {"workers": 2})
    seats = verdicts(first).loc["Are the seats fair?"]
    assert seats.answer == "No" and "Seat 1 wins" in seats.detail
    assert "--set head_start=30" in seats.next and "Assumptions" not in first.studies
    assert first.findings == again.findings and 20_000 < first.games < 45_000


def test_each_command_that_it_suggests_is_accepted(review):
    for command in review.verdicts.next:
        words = shlex.split(command)[1:]
        if words[0] in ("rules", "replay"):
            assert run(*words).returncode == 0
        else:
            assert planned(lambda words=words: pytest.fail(run(*words).stderr)).common.game


def test_its_folder_is_loaded_and_nothing_is_played_again(review, folder, no_figures):
    assert ms.load(folder).findings == review.findings
    again = ms.review(budget="400k", out=shutil.copytree(folder, "copy"), **TRADES | {"seed": None})
    assert again.findings == review.findings and not again.contents.played.any()


def test_the_first_screen_has_the_main_cards_and_each_links_to_its_evidence(review, folder):
    with opened(Path(folder, "report.html"), width=1280) as page:
        box = page.locator(".card").first.bounding_box()
        assert box["y"] + box["height"] < 900
        assert page.locator(".card").count() == len(review.verdicts) == 8
        assert page.locator(".card img").count() == 8
        for link in page.locator(".card a").all():
            link.click()
            assert page.locator(".folded:target .findings").first.is_visible()
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_without_training_it_says_that_the_play_is_random():
    result = ms.review(budget=300, players=2, plain=True, **TRADES)
    assert "Training" not in result.studies and "describe random play" in result.warnings[0]


@pytest.mark.parametrize(
    ("game", "changed", "question", "answer"),
    [
        ("rescue", {}, "How often is it won?", "%"),
        ("partners", {}, "Are the teams fair?", ""),
        ("factions", {"might": [0, 2, 0, 0]}, "Are the roles fair?", "No"),
    ],
)
def test_other_kinds_of_game_get_their_own_questions(game, changed, question, answer):
    asked = {"load": outcomes_truth.__file__, "players": 4, "set": changed, "seed": 1}
    index = Index("review", game, 1, "", notes=asdict(ReviewNotes(4, "caller", None)))
    found = verdicts(Review(index, {SEATS: ms.simulate(game, games=4000, **asked)}, ()))
    assert found.answer[question].endswith(answer)
    assert ("Does it stay close?" in found.index) == (game != "rescue")


def test_bad_input_is_refused():
    assert "budget must be" in refusal("review", "cardcassonne", "--budget", "lots")
    assert "one -s" in refusal("review", "cardcassonne", "-s", "greedy", "-s", "expert")
    assert "no folder" in refusal("review", "cardcassonne", "--report", "absent/a.html")
