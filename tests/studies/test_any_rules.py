"""Whatever the rules, each study gives its results in all three forms, and a kit's game is sound.

For a longer search, set EXAMPLES to the number of draws for each game and study.
"""

import json
import os
import random
import re
import runpy

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from meeplesim._src.analysis.findings.metrics import GENERAL
from meeplesim._src.sim.define.cards import Cell
from meeplesim._src.sim.define.options import Choice, Flag, IntegerGrid, IntegerList
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.play.match import Match
from tests import small
from tests.games.refereeing import repeatable, rules_for
from tests.small import GAMES, SMALL_STUDIES, small_study

EXAMPLES = int(os.environ.get("EXAMPLES", "2"))
LARGEST = {"rounds": 3, "turn_limit": 300}
"""Only to keep the games short."""


def values_of(name, option):
    if isinstance(option, Flag | Choice):
        return st.sampled_from(getattr(option, "choices", [False, True]))
    low, high = option.low, min(option.high, LARGEST.get(name, option.high))
    if isinstance(option, Cell):  # a game may rightly refuse a card that is worth -1,000,000
        low, high = 0, 20
    numbers = st.integers(max(low, -10), max(low, min(high, 50))) | st.sampled_from([low, high])
    if isinstance(option, IntegerList):
        return st.lists(numbers, min_size=option.shortest, max_size=option.longest)
    if isinstance(option, IntegerGrid):
        line = st.lists(numbers, max_size=option.longest)
        return st.lists(line, min_size=option.rows, max_size=option.rows)
    return numbers


def drawn_options(draw, game, players):
    """One that would make the rules impossible is left as it was."""
    options = {}
    # Without some of its cards, a game's set-up may rightly fail.
    names = [name for name in game.options if not name.endswith(".count")]
    for name in draw(st.lists(st.sampled_from(names), min_size=min(2, len(names)), unique=True)):
        more = options | {name: draw(values_of(name, game.options[name]))}
        try:
            rules_for(game, players, **more)
        except ImpossibleError:
            continue
        options = more
    return options


@pytest.mark.slow
@pytest.mark.parametrize("command", SMALL_STUDIES)
@pytest.mark.parametrize("name", GAMES)
@repeatable(EXAMPLES)
@given(data=st.data())
def test_a_study_of_any_rules_can_be_shown(name, command, data):
    game, draw = find_game(name), data.draw
    players = draw(st.sampled_from(game.players))
    table = {"players": players, "set": drawn_options(draw, game, players)}
    table |= {"games": draw(st.sampled_from([12, 1, 2, 40])), "workers": 1}
    metric = draw(st.sampled_from(list(GENERAL)))
    table |= {
        "compare": {"metrics": draw(st.sampled_from([None, metric]))},
        "sweep": {"metrics": metric},
        "balance": {
            "targets": draw(st.sampled_from(["seats", f"{metric}=0"])),
            "budget": 60,
            "repeats": 2,
        },
        "tune": {"budget": 20},
    }.get(command, {})
    try:
        result = small_study(command, name, **table)
    except ImpossibleError:
        assume(False)
    assert json.loads(result.to_json())["findings"] == result.findings != []
    text, page = repr(result), result.to_html()
    assert result.command in text and page.rstrip().endswith("</html>")
    words = re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]*>", " ", page)
    assert not re.findall(r"\b(?:nan|inf)\b", text + words)


KIT_GAMES = [
    "garden",
    "hex_map",
    *(
        pytest.param(name, marks=pytest.mark.slow)
        for name in ("caravan", "deck_builder", "deduction", "dykes", "lost_cities_kit", "pig")
    ),
]


@pytest.mark.parametrize("name", KIT_GAMES)
@repeatable(5 * EXAMPLES)
@given(data=st.data())
def test_a_game_of_the_kit_is_sound_under_any_rules(name, data):
    game, draw = runpy.run_path(small.EXAMPLES / f"{name}.py", run_name=name)["GAME"], data.draw
    players, seed = draw(st.sampled_from(game.players)), draw(st.integers(0, 1000))
    rules = rules_for(game, players, **drawn_options(draw, game, players))
    match, guess, rng = Match(rules, seed), Match(rules, seed), random.Random(seed)
    while not match.over and match.moves_made < 150:
        legal, seat = match.legal_moves(), rng.randrange(players)
        guess.set_state(match.state)
        guess.resample(seat, match.moves_made)
        assert legal and guess.view_bytes(seat) == match.view_bytes(seat)
        assert seat != match.seat or guess.legal_moves() == legal
        guess.apply(rng.choice(guess.legal_moves()))
        match.apply(rng.choice(legal))
        for each in (match, guess):
            assert game.audit is None or game.audit(each.state, each.packed_rules) is None
    if match.over and game.sources:
        assert [sum(match.points(seat).values()) for seat in range(players)] == match.standings()
