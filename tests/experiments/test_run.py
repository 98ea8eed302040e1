"""`run`: a list of studies in a file."""

import json
import shutil
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.run.runner import Runner
from tests.browser import opened
from tests.command_line import ROOT, refusal, run, run_json
from tests.studies import known_truth, trades

pytestmark = pytest.mark.usefixtures("no_figures")

FIXTURES = ROOT / "tests" / "fixtures" / "experiments-1"
LIST = """
game = "two-dice"
load = "dice.py"
players = 2
games = 400

[simulate]

[Faces]
study = "compare"
changes = ["faces=20"]
second_level = "none"

[House]
study = "simulate"
rules = "house.toml"
"""


@pytest.fixture
def file():
    """In a folder of its own, from which its paths start."""
    (folder := Path("project")).mkdir()
    shutil.copy(known_truth.__file__, folder / "dice.py")
    (folder / "house.toml").write_text("faces = 4")
    (folder / "list.toml").write_text(LIST)
    return folder / "list.toml"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def played(file):
    return ms.run(file, out="out").contents.query("played").name.tolist()


def tables(result):
    data = json.loads(result.to_json())
    return {name: study.get("seats") or study["effects"] for name, study in data["studies"].items()}


def test_version_1_of_the_file_and_of_the_folder_keep_opening():
    live, stored = ms.run(FIXTURES / "experiments.toml"), ms.load(FIXTURES / "results")
    alone = ms.compare(
        "cardcassonne",
        ["no-wilds", "Rich: joker_points=20"],
        set={"rounds": 2, "animal_points": [3, 6, 9]},
        **{"seed": 7, "games": 60, "players": 3, "strategies": "greedy", "fixed_seats": True},
        second_level="none",
    )
    for result in (live, stored):
        assert (result.title, result.seed, result["seats"].players) == ("Short games", 7, [2, 3])
        assert result["Jokers, v1.2"].effects.equals(alone.effects)


def test_it_is_read_as_people_type_it():
    text = """Game = Cardcassonne\r\nSEED=“7”\r\ngames = 6e1 # few\r\nStrategy = greedy\r\n
    [ set ]\r\nRounds = "2"\r\n[Seats]\r\nStudy = Simulate\r\nplayers = 2-3\r\n
    ["Jokers, v1.2"]\r\nstudy = 'compare'\r\nplayers = 3\r\nFixed-Seats = Yes
    second level = False
    change = [\r\n no-wilds,\r\n "Rich: joker_points=20",\r\n]
    set = {animal_points = [3, 6, 9]}"""
    Path("typed.toml").write_text(text, encoding="utf-16")
    assert tables(ms.run("typed.toml")) == tables(ms.run(FIXTURES / "experiments.toml"))


def test_only_what_changed_is_played_again(file):
    assert played(file) == ["simulate", "Faces", "House"]
    assert played(file) == []
    edit(file, "faces=20", "faces=30")
    assert played(file) == ["Faces"]
    assert ms.load("out/.replaced/faces").changes.change.tolist() == ["faces=20"]
    edit(file.with_name("house.toml"), "4", "5")
    assert played(file) == ["House"]
    edit(file, "[simulate]", "[simulate]\ngames = 900")
    assert played(file) == ["simulate"] and not Path("out/.replaced/simulate").exists()
    edit(file.with_name("dice.py"), "points.left += ", "points.left += 1 + ")
    assert played(file) == ["simulate", "Faces", "House"]
    stored = ms.load("out")
    assert tables(stored) == tables(ms.run(file, seed=stored.seed))
    assert ms.resume("out/house", games=500).games == 500
    assert "meeplesim run" in refusal("resume", "out")


def test_it_carries_on_after_an_interrupt(file, monkeypatch):
    merge = Runner._merge

    def merge_and_stop(runner, chunk, stored, outcome):
        merge(runner, chunk, stored, outcome)
        if len(outcome.setups) > 1:
            raise KeyboardInterrupt

    edit(file, 'second_level = "none"', 'second_level = "none"\ngames = 40k')
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_merge", merge_and_stop)
        done = run("run", file, "--out", "out")
    assert done.returncode == 130 and "To carry on: meeplesim run" in done.stderr
    assert "partial results" in Path("out/report.html").read_text("utf-8")
    assert run_json("report", "out")["partial"]
    resumed = ms.run(file, out="out")
    assert resumed.contents.played.tolist() == [False, True, True]
    assert tables(resumed) == tables(ms.run(file, seed=resumed.seed))


@pytest.mark.slow
def test_a_later_study_uses_the_player_that_an_earlier_one_trains():
    Path("list.toml").write_text(
        f"game = trades\nload = '{trades.__file__}'\nplayers = 3\ngames = 9000\nseed = 1\n"
        "[train]\nsave = bot.npz\nbudget = 20000\n"
        "[simulate]\nstrategies = ['learned:file=bot.npz', 'random']"
    )
    assert ms.run("list.toml", out="out")["simulate"].strategies.win_rate_low[0] > 0.5
    assert played("list.toml") == []
    edit(Path("list.toml"), "20000", "40")
    assert played("list.toml") == ["train", "simulate"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("house.toml", "home.toml", "line 16 ([House]): cannot read the rules file home.toml"),
        ("faces=20", "face=20", "line 11 ([Faces]): unknown option 'face'"),
        ("changes", "chnges", "line 11: unknown setting 'chnges' of compare; did you mean"),
        ('"compare"', '"compre"', "line 10: unknown study 'compre'"),
        ("[House]", "[faces]", "line 14: [faces] is already on line 9"),
        ("[simulate]", "[First]", "line 7: [First] needs a line study ="),
        ("[simulate]", "[[simulate]]", "line 7: a study begins with its name in one pair"),
        ("[simulate]", "[duel]", "line 7: [duel] needs a line first ="),
        ("games = 400", "games = 400\nGames = 5", "line 6: Games is already given on line 5"),
        ("games = 400", "games = 4.000", "line 5: games = 4.000 is ambiguous"),
        ("games = 400", "games = many", "line 5: games must be a whole number"),
        ("games = 400", "gams = 400", "line 5: unknown setting 'gams'"),
        ("games = 400", "lean = 3", "line 5: none of these studies takes lean"),
        ("games = 400", "out = here", "line 5: give --out to the command"),
        ("games = 400", "version = 2\n[[new]]", "reads up to version 1"),
        ('["faces=20"]', "[faces=20, bonus=1,2]", "quote each"),
        (LIST, "game = two-dice", "must have 1 to 200 studies"),
    ],
)
def test_the_whole_file_is_checked_before_anything_is_played(file, old, new, said, monkeypatch):
    monkeypatch.setattr(Runner, "run", None)
    edit(file, old, new)
    assert said in refusal("run", file, "--out", "out")
    assert not Path("out").exists()


def test_a_folder_of_other_things_is_left_alone(file):
    assert "is not empty" in refusal("run", file, "--out", "project")
    assert "it is a file" in refusal("run", file, "--out", file)


@pytest.mark.slow
def test_the_report_links_each_study_and_names_stay_text(file):
    name = "<b>../规则 & #1"
    edit(file, "[House]", f'["{name}"]')
    ms.run(file, out="out")
    assert len(list(Path("out").glob("*/manifest.json"))) == 3
    with opened(Path("out/report.html").absolute(), width=390) as page:
        links = page.locator(".digest a").all()
        assert [link.inner_text() for link in links] == ["simulate", "Faces", name]
        for link in links:
            link.click()
            assert page.locator(".folded:target .findings").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
