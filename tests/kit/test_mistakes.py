"""A mistake in a game made with the kit is told in the designer's own terms."""

from pathlib import Path

import pytest

import meeplesim as ms


def village(old, new, **more):
    """The game that `new` writes, after one edit; and that edit's line."""
    ms.new("village")
    file = Path("village/game.py")
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises((ms.InputError, ms.RunError)) as error:
        ms.simulate("village", load="village", games=50, seed=1, **more)
    return str(error.value), text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"owner").per(ms.SEAT)', '"owner")', "hand is seen by its owner, so it needs .per(SEAT)"),
        ('"nobody"', '"noone"', "unknown value of seen_by"),
        ("die = ms.Die(6)", "die = 6", "put a constant outside the class"),
        ("die = ms.Die(6)", "seat = ms.Die(6)", "the kit has its own seat"),
        ("coins = ms.Count(0).per(ms.SEAT)", "coins: int", "as in coins = Count()"),
        ("card=Village.hand, when", "when", "say in @move(...) what card may be"),
        ("card=Village.hand", "card=Village.deck", "a single open pile or a seat's own"),
        ("@ms.move(card=Village.hand, when=can_pay)", "@ms.move", "with its brackets"),
        ("moves=[work, build]", "moves=[work, deal]", "each with @move(...) above it"),
        ("start=deal", "strat=deal", "did you mean 'start'"),
        ("    buildings = ms.Points(cards)\n", "", "say how it is won"),
        ('"cards.csv"', '"card.csv"', "cannot read"),
    ],
)
def test_a_faulty_declaration_says_what_to_write(old, new, said):
    assert said in village(old, new)[0]


PLAYING = [
    ("count=state.hand_size", "count=99", "too few cards"),
    ("move(card, to=state.built[seat])", "move(3 - card, to=state.built[seat])", "not in the pile"),
    ("view.coins[view.seat] >= view.cards.cost[card]", "card in view.deck", "cannot see"),
    ("state.cards.cost[card]", "state.cards.price[card]", "price"),
]


@pytest.mark.parametrize(("old", "new", "said"), PLAYING)
def test_a_fault_in_play_names_its_line(old, new, said):
    message, line = village(old, new, plain=True)
    assert said in message
    assert f"game.py, line {line}" in message


def test_an_empty_pile_names_its_line_when_compiled_too():
    message, line = village(*PLAYING[0][:2])
    assert "too few cards" in message
    assert f"game.py, line {line}" in message


@pytest.mark.parametrize(
    "new", ["state.coins[seat] += state.die.roll() / 2", "state.round = seat * 0.5"]
)
def test_a_fraction_is_never_cut_in_silence(new):
    message, line = village("state.coins[seat] += state.die.roll()", new)
    assert "would be cut to a whole number" in message
    assert f"game.py, line {line}" in message
