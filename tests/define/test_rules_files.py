"""Rules files and `--set`, as people save and type them."""

from pathlib import Path

import pytest

import meeplesim as ms
from tests.command_line import refusal, run
from tests.small import GAMES

CLEAN = 'off_colour_points = -4\nempty_claims = true\nnext_starter = "left_of_last_claimer"\n'
MEANT = {"off_colour_points": -4, "empty_claims": True, "next_starter": "left_of_last_claimer"}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "house.toml"


def in_force(game="cardcassonne", players=4, **arguments):
    options = ms.rules(game, players=players, **arguments).options
    return dict(zip(options["option"], options["value"], strict=True))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_as_editors_save_it(file, encoding, newline):
    file.write_bytes(f"# Règles\n{CLEAN}".replace("\n", newline).encode(encoding))
    assert in_force(rules=file) == in_force() | MEANT


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("off_colour_points", "OFF-Color-Points"),
        ("-4", '"-4"'),
        ("-4", "\u22124"),
        ("-4", "\u20134  # a dash"),
        ("true", "True"),
        ("true", "yes"),
        ('"left_of_last_claimer"', "Left-of-last-claimer"),
        ('"left_of_last_claimer"', "\u201cleft_of_last_claimer\u201d"),
        (" = ", "\u00a0=\t"),
    ],
)
def test_as_people_type_it(file, clean, typed):
    text = CLEAN.replace(clean, typed)
    file.write_text(text, encoding="utf-8")
    assert in_force(rules=file) == in_force(set=text.splitlines()) == in_force() | MEANT


@pytest.mark.parametrize("typed", ["3,6,9", "[3, 6, 9]", '["3", "6", "9",]', "[3,\n 6, # two\n 9]"])
def test_lists(file, typed):
    file.write_text(f"animal_points = {typed}", encoding="utf-8")
    assert in_force(rules=file)["animal_points"] == (3, 6, 9)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("jokers = 1\n\njokes = 2", 3, "did you mean 'jokers'"),
        ("jokers = 1\nJOKERS = 1", 2, "already given on line 1"),
        ("[players.2]\njokers = 1\n[players.2]", 3, "already given on line 1"),
        ("[players.7]", 1, "2 to 5 players, not 7"),
        ("[rules]\njokers = 1", 1, "unknown section"),
        ("jokers: 1", 1, "expected OPTION = VALUE"),
        ("jokers =", 1, "expected OPTION = VALUE"),
        ("joker_points = 1.000", 1, "ambiguous"),
        ("joker_points = 1,000", 1, "must be a whole number"),
        ("animal_points = [1, 2\njokers = 1", 1, "brackets do not match"),
        ("players = 3", 1, "--players"),
        ('game = "lost-cities"', 1, "not for cardcassonne"),
    ],
)
def test_nothing_is_ignored(file, text, line, cause):
    file.write_text(text, encoding="utf-8")
    message = refusal("simulate", "cardcassonne", "--rules", file)
    assert f"{file}, line {line}: " in message and cause in message


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"#" * 1_000_001, "1 MB"), (b"PK\3\4\0\0a", "text"), (b"", "is empty")],
    ids=["large", "binary", "empty"],
)
def test_what_is_no_rules_file(file, contents, cause):
    file.write_bytes(contents)
    assert cause in refusal("rules", "cardcassonne", "--rules", file)


def test_the_order_is_variants_file_count_and_set(file):
    file.write_text("jokers = 5\nwild_animals = 1\n[players.2]\njokers = 7", encoding="utf-8")
    layers = {"variants": "no-wilds", "rules": file, "set": "wild_animals=2"}
    for players, jokers in ((2, 7), (3, 5)):
        found = in_force(players=players, **layers)
        assert (found["wild_buildings"], found["jokers"], found["wild_animals"]) == (0, jokers, 2)


@pytest.mark.parametrize("game", GAMES)
def test_the_template_freezes_no_default_and_each_line_can_be_uncommented(file, game):
    template = run("rules", game, "--toml").stdout
    assert "ASSUMED" in template
    file.write_text(template + "\nrounds = 1\n", encoding="utf-8")
    assert in_force(game, 2, rules=file) == in_force(game, 2, set="rounds=1")
    most = max(ms.games().games.set_index("name")["players"][game])
    for name in in_force(game, most):
        file.write_text(template.replace(f"# {name} = ", f"{name} = "), encoding="utf-8")
        assert f"\n{name} = " in file.read_text(encoding="utf-8")
        assert in_force(game, most, rules=file) == in_force(game, most)


def test_a_file_of_the_first_release_still_opens():
    saved = Path(__file__).parents[1] / "fixtures" / "rules-1.toml"
    found = in_force("lost-cities-board", rules=saved)
    assert (found["seat_bonus"], found["direction"]) == ((0, 4, 7, 10), "either")
