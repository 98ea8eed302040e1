"""Whatever the rules, each study gives its results in all three forms.

For a longer search, set EXAMPLES to the number of draws for each game and study.
"""

import json
import os
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from meeplesim._src.analysis.findings.metrics import GENERAL
from meeplesim._src.sim.define.options import Choice, Flag, IntegerGrid, IntegerList
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.games.catalogue import find_game
from tests.games.refereeing import repeatable, rules_for
from tests.small import GAMES, SMALL_STUDIES, small_study

EXAMPLES = int(os.environ.get("EXAMPLES", "2"))
LARGEST = {"rounds": 3, "turn_limit": 300}
"""Only to keep the games short."""


def values_of(name, option):
    if isinstance(option, Flag | Choice):
        return st.sampled_from(getattr(option, "choices", [False, True]))
    low, high = option.low, min(option.high, LARGEST.get(name, option.high))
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
    for name in draw(st.lists(st.sampled_from(list(game.options)), min_size=2, unique=True)):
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
