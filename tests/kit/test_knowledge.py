"""What a seat has seen stays known to it, and nothing else leaks."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.refereeing import check_drawn_from, repeatable
from tests.kit.sandbox import (
    DECK,
    DISCARDS,
    GAME,
    HAND,
    PILES,
    SEATS,
    SLEEVE,
    STACK,
    Step,
    Witness,
    do,
    new_match,
    piles_of,
    sees,
    take_step,
)

ACE, BEE, CAT, DOG = range(4)
kinds = st.sampled_from(["draw"] * 4 + ["pick"] * 4 + ["show", "shuffle", "pass_on"])
piles, seldom = st.sampled_from(PILES), st.sampled_from([False, False, False, True])
amounts = st.sampled_from([1, 1, 1, 2, 3, 6])


@st.composite
def stories(draw, longest):
    """Steps, most of which take from a pile that holds something."""
    match, steps = new_match(), []
    for _ in range(draw(st.integers(1, longest))):
        filled = st.sampled_from([n for n, cards in enumerate(piles_of(match)) if cards])
        steps.append(Step(*map(draw, (kinds, filled, piles, amounts, seldom, seldom))))
        take_step(match, steps[-1], 0, [])
    return steps


def told(match, steps, seed):
    match.restart(seed)
    witnesses = [Witness(seat) for seat in range(SEATS)]
    for number, step in enumerate(steps):
        take_step(match, step, hash((seed, number)), witnesses)
    return witnesses


def guesses(match, seat, count):
    guess = new_match()
    for key in range(count):
        guess.set_state(match.state)
        guess.resample(seat, key)
        yield guess


@repeatable(100)
@given(stories(10))
def test_a_view_depends_on_nothing_but_what_the_seat_was_shown(steps):
    match, views = new_match(), {}
    for seed in range(14):
        for witness in told(match, steps, seed):
            view = match.view_bytes(witness.seat)
            assert views.setdefault((witness.seat, *witness.seen), view) == view


@repeatable(150)
@given(stories(25), st.integers(0, 1000))
def test_every_guess_fits_all_that_the_seat_has_seen(steps, seed):
    match = new_match()
    for witness in told(match, steps, seed):
        real = piles_of(match)
        for guess in guesses(match, witness.seat, 4):
            assert GAME.audit(guess.state, guess.packed_rules) is None
            assert guess.view_bytes(witness.seat) == match.view_bytes(witness.seat)
            for number, cards in enumerate(piles_of(guess)):
                assert len(cards) == len(real[number])
                assert Counter(cards) >= witness.certain[number]
                assert cards == real[number] or not sees(witness.seat, number)
                for card, known in zip(cards, witness.places.get(number, ()), strict=False):
                    assert known in (None, card)


@repeatable(50)
@given(stories(25), st.integers(0, 1000), st.integers(0, SEATS - 1))
def test_the_truth_is_never_ruled_out(steps, seed, seat):
    def contents(of):
        return list(map(sorted, piles_of(of)))

    told(match := new_match(), steps, seed)
    assert GAME.audit(match.state, match.packed_rules) is None
    assert contents(match) in map(contents, guesses(match, seat, 5000))


@repeatable(25)
@given(stories(12), stories(12), st.integers(0, SEATS - 1))
def test_an_imagined_game_goes_on_soundly(before, after, seat):
    told(match := new_match(), before, 1)
    match.resample(seat, 1)
    for step in after:
        take_step(match, step, 1, [])
        assert GAME.audit(match.state, match.packed_rules) is None
    for other in range(SEATS):
        next(guesses(match, other, 1))


@repeatable(15)
@given(stories(15))
def test_plain_python_does_just_the_same(steps):
    matches = [new_match(), new_match(plain=True)]
    for match in matches:
        told(match, steps, 3)
        match.resample(1, 5)
    assert matches[0].memory_bytes() == matches[1].memory_bytes()


def test_a_card_moved_in_secret_stays_between_the_two_piles():
    match = new_match()
    for card in (CAT, DOG, ACE):
        do(match, "pick", DECK, HAND, card, 0, 0)
    do(match, "pick", HAND, SLEEVE, DOG, 0, 0)
    guessed = [piles_of(guess) for guess in guesses(match, 1, 600)]
    assert {tuple(sorted(each[DECK])) for each in guessed} == {(ACE, BEE, BEE)}
    check_drawn_from([each[SLEEVE] for each in guessed], Counter([(ACE,), (CAT,), (DOG,)]))


def test_every_order_of_the_unseen_cards_is_as_likely():
    match = new_match()
    do(match, "pick", DECK, DISCARDS, DOG, 0, 0)
    do(match, "pick", DECK, HAND + 1, BEE, 0, 0)
    do(match, "draw", DECK, STACK, 1, 0, 0)
    do(match, "draw", DECK, HAND + 2, 1, 0, 0)
    guessed = (piles_of(guess) for guess in guesses(match, 0, 1500))
    orders = [each[DECK] + each[STACK] + each[HAND + 2] for each in guessed]
    check_drawn_from(orders, Counter(permutations([ACE, ACE, BEE, CAT])))


@pytest.mark.parametrize(
    ("field", "told"), [("discards", "not those that it counts"), ("count", "there are 2 of ace")]
)
def test_the_audit_finds_a_card_that_appears_or_vanishes(field, told):
    match = new_match()
    (match.table if field == "discards" else match.packed_rules.cards)._raw[field][ACE] += 1
    assert told in GAME.audit(match.state, match.packed_rules)
