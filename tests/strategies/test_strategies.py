"""The built-in strategies. Each inherits the same tests; benchmarks/strength.py has the figures."""

import re

import pytest

import meeplesim as ms
from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.toolkit import clear
from meeplesim._src.strategies.lineup import make_entrants
from tests.command_line import ROOT
from tests.games.cardcassonne import position
from tests.games.cardcassonne.adapter import GAME as CARDCASSONNE
from tests.games.refereeing import random_positions, resampled, rules_for, seated

CATALOGUE = ms.strategies().strategies.query("name != 'search'")
PARAMETERS = ms.strategies().parameters
ADVICE = PARAMETERS["parameter"][PARAMETERS["help"].str.startswith("Advice:")].tolist()
RIVALS = {
    "cardcassonne": ["crowds", "herder", "builder"],
    "lost-cities-board": ["artifact-hunter", "denier", "bridge-rusher"],
}
ODD_RULES = {
    "cardcassonne": [
        {"empty_claims": False, "face_down_cards": 3, "leftover_off_colour": "plain"},
        {"hand_size": 1, "opening_cards": 0, "face_down_cards": 0, "empty_claims": False},
        {"hand_size": 16, "animal_points": [-9999], "building_points": [9, -9], "jokers": 50},
        {"person_counts": [0], "animals_per_colour": 0, "off_colour_points": -50, "hand_size": 2},
    ],
    "lost-cities-board": [
        {"direction": "either", "start_with_lowest": False, "redraw_discard": True},
        {"hand_size": 1, "researcher_multiplier": 0, "step_points": [0] * 9, "bridge_after": 1},
        {"hand_size": 19, "crossings_to_end": 100, "artifact_points": [5], "bridge_after": 8},
        {"tile_steps": [range(1, 10)] * 5, "arrow_tiles": 20, "artifact_tiles": 18},
    ],
    "lost-cities": [
        {"colours": 6, "wagers": 9, "expedition_cost": 0},
        {"colours": 1, "hand_size": 1, "wagers": 0, "bonus_cards": 1},
        {"hand_size": 29, "expedition_cost": 10_000},
    ],
}


def win_rate(game, *strategies, **arguments):
    table = ms.simulate(game, strategies=list(strategies), seed=1, **arguments).strategies
    return table.iloc[0]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "name"), CATALOGUE[["game", "name"]].to_numpy().tolist())
def test_it_plays_legally_and_to_the_end_under_odd_rules(game, name):
    for options in [{}, *ODD_RULES[game]]:
        for lineup in ([name], [name, "random"]):
            table = {"strategies": lineup, "players": "all", "set": options}
            result = ms.simulate(game, games=40, seed=1, **table)
            warnings = [each for each in result.warnings if "was trained" not in each]
            assert result.games >= 40 and (warnings == [] or "random" in lineup)


def test_each_idea_and_parameter_has_a_sentence_of_its_own():
    for texts in (CATALOGUE["idea"], PARAMETERS["help"]):
        assert [text for text in texts if not re.fullmatch(r"[A-Z]\S* .+ .+\.", text)] == []
    assert not CATALOGUE.duplicated(["game", "idea"]).any()
    assert not PARAMETERS.duplicated(["game", "strategy", "help"]).any()
    assert len(ADVICE) == 8  # so that their test below has cases


@pytest.mark.slow
@pytest.mark.parametrize("game", ODD_RULES)
def test_expert_beats_the_whole_catalogue_at_every_count(game):
    names = CATALOGUE.query("game == @game and name not in ('expert', 'master')")["name"]
    assert len(names) >= (3 if game == "lost-cities" else 7)
    for name in names:
        table = ms.simulate(game, strategies=["expert", name], players="all", games=300, seed=1)
        experts = table.strategies.query("name == 'expert'")
        assert (experts["win_rate_low"] > experts["fair_share"]).all(), name


@pytest.mark.slow
@pytest.mark.parametrize("game", ODD_RULES)
def test_master_beats_expert_at_every_count(game):
    games = 200 if game == "cardcassonne" else 2000
    result = ms.simulate(game, strategies=["master", "expert"], players="all", games=games, seed=1)
    masters = result.strategies.query("name == 'master'")
    assert masters["players"].tolist() == list(find_game(game).players) and result.warnings == []
    assert (masters["win_rate_low"] > masters["fair_share"]).all()


def test_the_masters_are_small():
    sizes = [file.stat().st_size for file in ROOT.glob("strategies/*/master.npz")]
    assert len(sizes) == len(ODD_RULES) and sum(sizes) < 5e6


@pytest.mark.parametrize(
    ("game", "name", "source"),
    [
        ("cardcassonne", "crowds", "persons"),
        ("cardcassonne", "herder", "animals"),
        ("cardcassonne", "builder", "buildings"),
    ],
)
def test_a_taste_shows_in_the_points(game, name, source):
    result = ms.simulate(game, strategies=[name, f"{name}:focus=1"], players=4, games=2000, seed=1)
    keen, plain = result.points.query("by == 'strategy' and source == @source").itertuples()
    assert keen.points_low > plain.points_high


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name", "richer"),
    [
        ("cardcassonne", "builder", "building_points*=1,1.5,2"),
        ("cardcassonne", "herder", "animal_points*=1,1.5,2"),
        # No option pays for persons, so the others' cards pay less.
        ("cardcassonne", "crowds", "building_points*=1,0.7,0.4"),
        ("cardcassonne", "crowds", "animal_points*=1,0.7,0.4"),
        ("cardcassonne", "spoiler", "animal_points*=1,1.5,2"),
        ("lost-cities-board", "artifact-hunter", "artifact_points*=1,1.5,2"),
        ("lost-cities-board", "researcher-first", "researcher_multiplier=2,3,4"),
        ("lost-cities-board", "arrow-chains", "arrow_tiles=3,6,9"),
        ("lost-cities-board", "bridge-rusher", "step_points[7]=30,45,60"),
        ("lost-cities-board", "few-paths", "step_points[9]=50,75,100"),
        ("lost-cities-board", "many-paths", "step_points[1]=-20,-10,0"),
    ],
)
def test_paying_more_for_its_theme_does_not_hurt_it(game, name, richer):
    rivals = [each for each in RIVALS[game] if each != name][:2]
    if name == "researcher-first":  # those would adopt its theme once the multiplier is 3
        rivals = ["greedy"]
    table = {"strategies": [name, *rivals], "players": 3, "games": 4000, "seed": 1}
    cells = ms.sweep(game, vary=richer, metrics="win_rate", **table).cells
    own = cells.query("of == @name")
    assert len(own) == 3 and (own["value"].iloc[1:] > own["value_low"].iloc[0]).all()


@pytest.mark.parametrize("advice", ADVICE)
def test_each_piece_of_advice_changes_the_play(advice):
    def scores(value):
        strategy = ("expert", {advice: value})
        return ms.simulate("lost-cities-board", strategies=strategy, games=200, seed=1, rows=True)

    assert not scores(True).rows["score"].equals(scores(False).rows["score"])


def expert_moves(match, options):
    rules = rules_for(CARDCASSONNE, 4, **options)
    other = Match(rules)
    other.seat_players(dict(enumerate(make_entrants(CARDCASSONNE, ["expert"] * 4))))
    resampled(match, match.seat, 0, into=other)
    return other.ask()


def test_expert_reads_the_rules_in_force():
    doubled = {"animal_points": [6, 12, 18, 22, 28, 34, 38, 44, 50]}
    positions = random_positions(Match(rules_for(CARDCASSONNE, 4), seed=1), seed=1)
    changed = [expert_moves(m, {}) != expert_moves(m, doubled) for m in positions if not m.over]
    assert sum(changed) >= 5


@pytest.mark.parametrize(("all_seen", "still_to_come"), [(cc.RED, cc.BLUE), (cc.BLUE, cc.RED)])
def test_expert_counts_the_cards_that_it_has_seen(all_seen, still_to_come):
    """Of two like rows, it claims the one whose herd can still grow."""
    match = seated(rules_for(CARDCASSONNE, 2, opening_cards=0), "expert")
    clear(match.state.private[0])  # without a card, it must claim
    for colour in (cc.RED, cc.BLUE):
        position.lay(match, colour, [cc.animal(colour)])
    match.table.seen[cc.animal(still_to_come)] = 1
    match.table.seen[cc.animal(all_seen)] = match.rules.values["animals_per_colour"]
    assert match.ask() == cc.claim(still_to_come)


@pytest.mark.parametrize("game", ODD_RULES)
def test_search_is_stronger_than_its_rollout_strategy(game):
    search = "search:playouts=60,rollout=greedy"
    assert win_rate(game, search, "greedy", set="rounds=1", games=120).win_rate_low > 0.5


def test_search_uses_only_its_seats_view():
    rules = rules_for(CARDCASSONNE, 3, rounds=2)
    match, other_world = Match(rules, seed=1), Match(rules, seed=1)
    for each in (match, other_world):
        each.seat_players(dict(enumerate(make_entrants(CARDCASSONNE, ["search:playouts=200"] * 3))))
    while not match.over:
        resampled(match, match.seat, match.moves_made, into=other_world)
        move = match.ask()
        assert move == other_world.ask()
        match.apply(move)


def test_close_gaps_is_near_the_published_figure():
    variants = ["short", "six-colours"]
    found = win_rate("lost-cities", "close-gaps", "greedy", variants=variants, games=20_000)
    assert found.win_rate == pytest.approx(0.911, abs=0.03)
