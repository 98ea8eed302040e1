"""Bad input gets one clear line and exit 2, before anything is compiled."""

import shlex

import pytest

import meeplesim as ms
from meeplesim._src.sim.compiler import machine_code
from tests.command_line import refusal

CASES = """
simulat cardcassonne | did you mean 'simulate'
simulate carcassonne | did you mean 'cardcassonne'
simulate cardcassonne --gmes 5 | --games
simulate cardcassonne -s gredy | did you mean 'greedy'
simulate cardcassonne -s expert:clam_at=3 | did you mean 'claim_at'
simulate cardcassonne -s expert:claim_at=soon | claim_at must be a number
simulate cardcassonne -s expert:claim_at=nan | claim_at must be a number
simulate cardcassonne -s expert:claim_at=1,claim_at=2 | set twice
simulate cardcassonne -s search:rollout=search | does not search itself
simulate cardcassonne --variant open | unknown variant
simulate cardcassonne --set joker_ponts=3 | did you mean 'joker_points'
simulate cardcassonne --set jokers | NAME=VALUE
simulate cardcassonne --set jokers=2.5 | a whole number from 0 to 50
simulate cardcassonne --set jokers=true | a whole number from 0 to 50
simulate cardcassonne --set jokers=51 | a whole number from 0 to 50
simulate cardcassonne --set jokers=1 --set Jokers=2 | set twice
simulate cardcassonne --set animal_points=[] | a list of 1 to 40
simulate cardcassonne --set rounds=7 | last only 6
simulate cardcassonne --set opening_cards=100 --set hand_size=16 | too small to deal
simulate cardcassonne --players 6 | 2 to 5 players, not 6
simulate cardcassonne --players many | players must be a number
simulate cardcassonne --players 2 -s greedy -s random -s expert | do not fit into 2 seats
simulate lost-cities -s greedy -s random -s expert | do not fit
simulate lost-cities-board --set arrow_tiles=10 | 26 tiles
simulate lost-cities-board --set direction=up | ascending or either
simulate cardcassonne --games 0 | games must be a whole number
simulate cardcassonne --games 1.5 | games must be a whole number
simulate cardcassonne --workers 0 | workers must be
simulate cardcassonne --seed -1 | seed must be
simulate cardcassonne --precision 2 | precision must be
simulate cardcassonne --report nowhere/report.html | there is no folder
simulate cardcassonne --report . | it is a folder
simulate cardcassonne --rules absent.toml | cannot read the rules file
simulate cardcassonne --load absent.py | cannot load
compare cardcassonne open-card | did you mean 'open-cards'
compare cardcassonne rounds=9 | impossible with 4 players
compare cardcassonne lost-cities | another game
compare cardcassonne no-wilds --budget 5 | needs --retune
sweep cardcassonne | give --vary
sweep cardcassonne --vary jokers=0..50 --vary joker_points=0..300 | 15,351 cells
sweep cardcassonne --vary joker_points=0..1e15 | cells
sweep cardcassonne --vary jokers=3-5 | write a range as 3..7
sweep cardcassonne --vary rounds=20,30 | impossible
sweep cardcassonne --vary jokers=1,2 --metric tierate | did you mean 'tie_rate'
sweep cardcassonne --vary late.windfall=1,2 | late is not seated
skill cardcassonne --replicates 1 | replicates must be
skill cardcassonne -s greedy -s greedy | on the ladder twice
balance cardcassonne --vary jokers=0..4 | say what to aim for
balance cardcassonne --target seats | say what may change
balance cardcassonne --target strategies --vary jokers=0..4 | at least two
balance cardcassonne --target tie_rate=7 --vary jokers=0..4 | is a share
balance cardcassonne --target seats --vary jokers=0..4 --save no/a.toml | there is no folder
tournament cardcassonne -s greedy | takes 2 to 40
duel cardcassonne greedy greedy | two different strategies
tune cardcassonne greedy | no parameters to tune
replay cardcassonne --players 2-3 | a single number
replay cardcassonne --seat 5 | seat must be a whole number from 1 to 4
replay cardcassonne --pick best | choose from closest, blowout, comeback
replay cardcassonne --pick closest --number 2 | only one of
replay runs/absent | no such folder
play lost-cities --seat 3 | seat must be
play cardcassonne --players 2 -s greedy -s random | do not fit
new cardcassonne --from cardcassonne | a built-in game's name
new ../up --from cardcassonne | only letters
report absent | not a stored run
"""


@pytest.fixture(autouse=True)
def nothing_compiles(monkeypatch):
    monkeypatch.delattr(machine_code, "toolchain")


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_refusal_names_the_cause(case, tmp_path):
    command, _, cause = case.partition(" | ")
    assert cause in refusal(*shlex.split(command))
    assert list(tmp_path.iterdir()) == []


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in refusal("simulate", "cardcassonne", "--rules", "\x1b[2J.toml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"player": 3}, "did you mean 'players'"),
        ({"rules": {"jokers": 1}}, "give options with set="),
        ({"strategies": [len]}, "len is not a strategy"),
        ({"set": {"jokers": None}}, "jokers must be"),
    ],
)
def test_a_refusal_in_python(arguments, cause):
    with pytest.raises(ms.InputError, match=cause):
        ms.simulate("cardcassonne", **arguments)
