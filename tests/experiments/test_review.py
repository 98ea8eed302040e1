"""`review`, on a game with planted faults and no strategy but `random`."""

import shlex
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.analysis.conduct.plan import Declaration
from tests.browser import opened
from tests.command_line import ROOT, refusal, run
from tests.studies import outcomes_truth, trades

pytestmark = pytest.mark.slow
TRADES = {"game": "trades", "load": trades.__file__, "seed": 1, "workers": 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("review")


@pytest.fixture(scope="module")
def review(folder):
    return ms.review(budget="1M", out=folder, **TRADES)


def verdicts(result):
    return result.verdicts.set_index("topic")


def test_it_trains_a_panel_and_finds_what_was_planted(review):
    found, panel = verdicts(review), review["Seats"].panel
    assert review["Seats"].players == [2, 3]
    assert set(panel[panel.votes].member) == {"trained 1", "trained 2", "trained 3"}
    assert found.status["seats"] in ("fine", "info") and found.status["players"] == "fine"
    assert found.answer["skill"] == "Yes, better play wins"
    assert dict(review.moves.set_index("kind").verdict) == {
        "farm": "dominant",
        "mine": "dead",
        "beg": "dead",
    }
    assert found.answer["moves"].startswith("Yes: farm is too strong")
    assert "mining is not worth using" in found.answer["routes"]
    assert "paint" not in found.answer["options"].lower()
    assert found.answer["assumed"] == "Yes, on head start"
    assert all(found.advice) and not any("±" in each for each in found.detail)
    assert (
        (1 / review.seats.players)
        .between(review.seats.win_rate_low, review.seats.win_rate_high)
        .all()
    )


def test_changed_rules_are_played_by_retrained_players(review):
    for name in ("Options", "Assumptions"):
        assert "--repeats 4" in review[name].command
        assert not any("trained for other rules" in each for each in review[name].warnings)


def test_an_unfair_seat_is_found_and_the_seed_gives_the_same_again():
    asked = TRADES | {"budget": "100k", "players": 2, "set": {"head_start": 30}}
    first, again = ms.review(**asked), ms.review(**asked | {"workers": 2})
    seats = verdicts(first).loc["seats"]
    assert seats.answer == "No" and "seat 1 wins" in seats.detail
    assert "--set head_start=30" in seats.next and "Assumptions" not in first.studies
    assert first.findings == again.findings and 50_000 < first.games < 200_000


def test_each_command_that_it_suggests_is_accepted(review, monkeypatch):
    def stop_once_planned(declaration, **arguments):
        declaration.plan(**arguments)
        sys.exit(0)

    monkeypatch.setattr(Declaration, "perform", stop_once_planned)
    for command in review.verdicts.next:
        done = run(*shlex.split(command)[1:])
        assert done.returncode == 0, done.stderr


def test_its_folder_is_loaded_and_nothing_is_played_again(review, folder, no_figures):
    assert ms.load(folder).findings == review.findings
    again = ms.review(budget="1M", out=shutil.copytree(folder, "copy"), **TRADES | {"seed": None})
    assert again.findings == review.findings and not again.contents.played.any()


def test_the_first_screen_has_the_main_cards_and_each_links_to_its_evidence(review, folder):
    with opened(Path(folder, "report.html"), width=1280) as page:
        box = page.locator(".card").first.bounding_box()
        assert box["y"] + box["height"] < 900
        assert page.locator(".card").count() == len(review.verdicts) == 9
        for link in page.locator(".card a").all():
            link.click()
            assert page.locator(":target").is_visible()
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_without_training_the_verdicts_are_unsettled():
    found = verdicts(ms.review(budget=300, players=2, plain=True, **TRADES))
    assert set(found.status[["seats", "moves", "players"]]) == {"unsettled"}
    assert "no player could be trained" in found.detail["seats"]


def test_a_review_from_before_there_were_panels_opens_whole_and_claims_nothing(no_figures):
    with tarfile.open(ROOT / "tests" / "fixtures" / "review-1.tar.xz") as archive:
        archive.extractall(filter="data")
    result = ms.load("review-1")
    assert {"Training", "Seats", "Routes", "Moves", "Seats again"} <= result.studies.keys()
    assert len(result["Routes"].routes) == 3 and "earlier release" in result.to_html()
    assert set(verdicts(result).status[["seats", "moves"]]) == {"unsettled"}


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
    found = ms.review(game, budget="150k", **asked).verdicts.set_index("question")
    assert found.answer[question].endswith(answer)
    assert ("Does it stay close?" in found.index) == (game != "rescue")


def test_bad_input_is_refused():
    assert "budget must be" in refusal("review", "cardcassonne", "--budget", "lots")
    assert "no folder" in refusal("review", "cardcassonne", "--report", "absent/a.html")
