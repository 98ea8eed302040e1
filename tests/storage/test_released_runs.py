"""An upgrade strands no run: those of 1.0.0 report, export and replay, and most of them resume.

A study whose plan has changed since refuses to resume. Play may change only with a `version`.
"""

import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.strategies.catalogue import find_strategy
from tests.command_line import ROOT, refusal, run
from tests.storage.released import CARDS, FILES, LONGER, RUNS, stored_digest
from tests.storage.runs import contents, numbers, rows_of

SEARCH_IS_AS_RELEASED = find_strategy(find_game(CARDS), "search").version == 1
REPLAYABLE = [name for name in RUNS if name != "simulate-search" or SEARCH_IS_AS_RELEASED]
PLANNED_OTHERWISE = ["simulate-eight", "compare-retune", "balance", "balance-wide"]
RESUMABLE = [name for name in REPLAYABLE if name not in (*PLANNED_OTHERWISE, "skill")]
PLAYED_AGAIN = "stored games were played again, and they came out the same"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ROOT / "tests" / "fixtures" / "runs-1.0.0.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def released(unpacked):
    """Copies a run and its files into `project`, which is not the working directory."""

    def copy(name):
        shutil.copytree(unpacked / name, Path("project", name))
        for file in FILES:
            shutil.copy(unpacked / file, "project")
        return Path("project", name)

    return copy


def figures(result):
    """A stored run keeps its release's wording of each metric."""
    return re.sub(r'"(definition|meaning|help)": "[^"]*"', "", json.dumps(numbers(result)))


@pytest.mark.slow
@pytest.mark.parametrize("name", RESUMABLE)
def test_a_run_is_finished_and_extended_with_the_rows_of_an_unbroken_one(name, released, unpacked):
    expected = json.loads((unpacked / "rows.json").read_bytes())[name]
    cut, whole = released(f"{name}-cut"), released(name)
    assert figures(ms.resume(cut, workers=1)) == figures(ms.load(whole))
    assert stored_digest(cut) == expected["whole"]
    assert figures(ms.resume(whole, games=LONGER, workers=1)) == figures(ms.load(whole))
    assert stored_digest(whole) == expected["longer"]


@pytest.mark.parametrize("name", PLANNED_OTHERWISE)
def test_a_run_whose_plan_has_changed_is_refused_and_stays_whole(name, released, unpacked):
    cut, whole = released(f"{name}-cut"), released(name)
    before = contents(cut)
    with pytest.raises(ms.InputError, match=r"meeplesim 1\.0\.0"):
        ms.resume(cut)
    assert contents(cut) == before
    assert not ms.report(whole, report="report.html").partial
    assert ms.export(whole, "rows.csv").rows == len(rows_of(whole))
    assert stored_digest(whole) == json.loads((unpacked / "rows.json").read_bytes())[name]["whole"]


def test_a_run_of_skill_is_finished_and_gains_its_beginners(released):
    resumed, whole = ms.resume(released("skill-cut"), workers=1), ms.load(released("skill"))
    assert resumed.ladder.equals(whole.ladder)
    assert resumed.variance.equals(whole.variance)
    assert whole.beginners.empty
    assert len(resumed.beginners) == 2 * whole.players


def test_a_review_that_had_no_panel_opens_and_withholds_its_verdicts():
    with tarfile.open(ROOT / "tests" / "fixtures" / "review-1.tar.xz") as archive:
        archive.extractall("stored", filter="data")
    (index,) = Path("stored").rglob("experiments.json")
    review = ms.report(index.parent, report="report.html")
    assert list(review.studies) == json.loads(index.read_bytes())["studies"]
    assert all(study.findings for study in map(review.__getitem__, review.studies))
    assert review.verdicts.set_index("topic").status["seats"] == "unsettled"


@pytest.mark.parametrize("name", REPLAYABLE)
def test_a_stored_game_is_replayed(name, released):
    replay = ms.replay(released(name), batch=1, number=2)
    assert "These are the stored row's scores." in replay.findings and not replay.warnings


def test_search_opens_even_though_it_plays_otherwise(released):
    folder = released("simulate-search")
    assert ms.load(folder).games == 24
    if not SEARCH_IS_AS_RELEASED:
        assert "search was at version 1" in refusal("resume", folder, "--games", LONGER)


def test_deals_are_played_again_once_and_then_the_hashes_serve(released):
    folder = released("simulate-files")
    said = run("resume", folder).stderr
    assert "the strategy mine" in said and f"24 {PLAYED_AGAIN}" in said
    assert PLAYED_AGAIN not in run("resume", folder, "--games", LONGER).stderr
    harmless = FILES["mine.py"].replace("[CHOICE]", "[CHOICE * 2]")
    Path("project/mine.py").write_text(harmless, encoding="utf-8")
    assert "the code of the strategy mine has changed" in refusal("resume", folder)


@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [("simulate-files", "mine.py", "= 0", "= -1"), ("tune-files", "dice.py", "rng, 6", "rng, 5")],
)
def test_a_file_that_plays_otherwise_is_refused_and_nothing_is_touched(
    released, name, file, old, new
):
    folder = released(name)
    before = contents(folder), (folder / "manifest.json").read_bytes()
    Path("project", file).write_text(FILES[file].replace(old, new), encoding="utf-8")
    with pytest.raises(ms.InputError, match="stored deals give other games"):
        ms.resume(folder, games=LONGER)
    assert (contents(folder), (folder / "manifest.json").read_bytes()) == before
