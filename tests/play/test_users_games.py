"""Users' games, the conformance checks, and copies of the built-in games."""

import re
import secrets
import shlex
from pathlib import Path

import pytest

import meeplesim as ms
from tests.command_line import refusal, run, run_process
from tests.small import EXAMPLES, SMALL_STUDIES, small_study
from tests.strategies.test_strategies import ODD_RULES

LANTERNS = EXAMPLES / "lantern_market.py"


def edited(old, new):
    source = LANTERNS.read_text(encoding="utf-8")
    assert source.count(old) == 1
    Path("game.py").write_text(source.replace(old, new), encoding="utf-8")
    return "game.py"


@pytest.mark.slow
@pytest.mark.parametrize("game", [*ODD_RULES, "lantern-market"])
def test_every_game_passes_the_checks(game):
    result = ms.check(game, load=LANTERNS, players=2, set="rounds=2", seed=1)
    assert result.passed and len(result.checks) >= 6


@pytest.mark.slow
@pytest.mark.parametrize("command", SMALL_STUDIES)
@pytest.mark.parametrize("game", ["lantern-market", "lost-cities"])
def test_every_study_works_on_another_game(command, game):
    player = "thrifty" if game == "lantern-market" else "expert"
    result = small_study(command, game, player, load=LANTERNS, out="run")
    assert result.findings and ms.load("run").to_dict() == result.to_dict()


def test_a_users_game_gets_search():
    lineup = ["search:playouts=100", "thrifty"]
    result = ms.simulate("lantern-market", load=LANTERNS, strategies=lineup, games=400, seed=1)
    assert result.strategies["win_rate_low"][0] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "check", "told"),
    [
        ("table.over = True", "table.round = 0", "ends", "no legal move"),
        ("(seat + 1) % rules.players", "seat + 9", "ends", "a seat that is not in play"),
        ("table.spent[move] += 1", "table.spent[move + 1] += 1", "ends", "IndexError"),
        ("lanterns += table.lantern", "lanterns = table.lantern", "points", "the sources add up"),
        ("0 if seat == known_seat else", "1 if seat == known_seat else", "sampling", "changed"),
        ("    sample=deal,\n", "", "sampling", "no sample function"),
        ("{table.lantern}", "{table.lamp}", "replay", "describe_move"),
    ],
)
def test_check_names_the_fault_and_the_game_that_shows_it(old, new, check, told):
    result = ms.check("lantern-market", load=edited(old, new), players=2, games=50, seed=1)
    failed = result.checks.query("result == 'failed' and subject == 'lantern-market'").iloc[0]
    assert not result.passed and failed["check"] == check and told in failed["problem"]
    if "no sample" not in told:  # which is a fault of no single game
        shown = run(*shlex.split(failed["command"])[1:])
        assert shown.returncode == (check in ("ends", "replay")) and "Traceback" not in shown.stderr


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('name="lantern-market"', 'name="cardcassonne"', "a built-in game's name"),
        ("range(2, MOST_PLAYERS + 1)", "4", "players must list counts"),
        ("    lantern=int,", "    lantern=int, seat=int,", "has the field seat already"),
        ("standing=standing", "standing=start", "standing must be a function of"),
        ('{"savings": 0}', '{"saving": 0}', "which is no option"),
        ("    moves=VALUES,\n", "", "moves"),
    ],
)
def test_a_faulty_declaration_is_refused(old, new, told):
    assert told in refusal("games", "--load", edited(old, new))


@pytest.mark.slow
@pytest.mark.parametrize("game", ODD_RULES)
def test_a_copy_uses_public_names_and_plays_the_same_games(game):
    """A copy is compiled with every index checked, so this also checks the original's."""
    ms.new("house", game)
    for file in Path("house").rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        assert not re.search(r"^(from|import) (sim|strategies|analysis)\b", source, re.MULTILINE)
    names = set(ms.strategies(game).strategies["name"]) - {"master"}  # trained for the original
    assert set(ms.strategies("house", load="house").strategies["name"]) == names
    for options in [{}, *ODD_RULES[game]]:
        table = {"strategies": ["expert", "greedy"], "set": options, "games": 60, "seed": 1}
        original, copy = (ms.simulate(g, load="house", rows=True, **table) for g in (game, "house"))
        assert original.rows.equals(copy.rows)


def test_compare_takes_an_edited_copy_as_a_variant():
    assert run("new", "house", "--from", "lost-cities").returncode == 0
    assert "already exists" in refusal("new", "house", "--from", "lost-cities")
    scoring = Path("house/rules/scoring.py")
    free = scoring.read_text(encoding="utf-8").replace("length > 0", "length > 1")
    scoring.write_text(free, encoding="utf-8")
    table = {"strategies": "greedy", "second_level": "none", "games": 300, "seed": 1}
    effects = ms.compare("lost-cities", "house", load="house", **table).headlines
    assert effects.query("metric == 'mean_score'")["verdict"].item() == "higher"


def test_a_second_run_of_a_kit_game_compiles_nothing_and_an_edited_move_only_its_rounds():
    ms.new("village", out="village")
    command = ("simulate", "village", "--load", "village", "--games", 20, "--seed", 1, "--json")
    first, second = run_process(*command), run_process(*command)
    assert (first.returncode, second.returncode) == (0, 0)
    assert "Compiling" not in second.stderr
    rules = Path("village/game.py")
    # The cache may outlive this test, so the edit must be one that it has never seen.
    capped = f"min(state.die.roll(), {6 + secrets.randbits(40)})"
    rules.write_text(rules.read_text("utf-8").replace("state.die.roll()", capped), "utf-8")
    assert re.findall(r"Compiling (.*?) \(", run_process(*command).stderr) == ["village"]
