"""Built-in code is known to stored runs by its version, so play never changes without a new one.

    RECORD=1 pytest tests/games/test_versions.py

adds recorded games for a new game, strategy or version, and never alters one. Those of the first
versions were played by release 1.0.0.
"""

import json
import os

import pytest

import meeplesim as ms
from meeplesim._src.sim.games.catalogue import built_in_folders, find_game
from meeplesim._src.strategies.catalogue import find_strategy, strategy_names
from tests.command_line import ROOT
from tests.storage.released import digest

RECORDS = ROOT / "tests" / "fixtures" / "recorded-play.jsonl"
BUILT_IN = [
    (game, strategy)
    for game in map(find_game, built_in_folders())
    for strategy in (find_strategy(game, name) for name in strategy_names(game))
    if strategy.built_in
]
QUICKER = {"search": "search:playouts=8"}


def cases(game, name):
    """`random` tries every rule; the ladder every variant; the rest the two extreme tables."""
    counts = game.players if name == "random" else {min(game.players), max(game.players)}
    rules = [{}]
    if name in game.ladder:
        rules += [{"variants": variant} for variant in game.variants]
    if name == "random":
        plausible = ((n, each.plausible) for n, each in game.options.items())
        lists = ((n, values) for n, values in plausible if isinstance(values, list | tuple))
        rules += [{"set": {n: value}} for n, values in lists for value in values]
    lineup = list(dict.fromkeys([QUICKER.get(name, name), "random"]))
    common = {"strategies": lineup, "games": 20 if name in QUICKER else 200}
    return [common | {"players": sorted(counts)} | each for each in rules]


def played(game, case):
    return digest(ms.simulate(game, **case, seed=1, rows=True, workers=1).rows)


@pytest.mark.parametrize(("game", "strategy"), BUILT_IN, ids=lambda each: each.name)
def test_play_changes_only_with_a_version(game, strategy):
    who = [game.name, game.version, strategy.name, strategy.version]
    records = map(json.loads, RECORDS.read_text(encoding="utf-8").splitlines())
    recorded = [(case, rows) for *whose, case, rows in records if whose == who]
    if not recorded and os.environ.get("RECORD"):
        recorded = [(case, played(game.name, case)) for case in cases(game, strategy.name)]
        with RECORDS.open("a", encoding="utf-8", newline="\n") as file:
            file.writelines(json.dumps([*who, *each]) + "\n" for each in recorded)
    assert recorded, "nothing is recorded for these versions; run this with RECORD=1"
    for case, rows in recorded:
        assert played(game.name, case) == rows, f"{case} plays otherwise: raise a version"
