"""Questions inside an effect, phases, and moves chosen in steps."""

import random
import runpy

import pytest

import meeplesim as ms
from meeplesim._src.analysis.panel.costs import Costs
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.play.match import Match
from tests.small import EXAMPLES

ROAD = ms.track(70)


class Court(ms.Kit):
    cards = ms.Cards({"Raid": 4, "Gift": 4, "Shield": 4, "Purge": 4})
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    discards = ms.Pile(cards)
    history = ms.Count()
    """Each rule that runs appends a digit."""
    pawn = ms.OneOf(ROAD).per(ms.SEAT)
    gold = ms.Points()


def note(state, digit):
    state.history = (state.history * 10 + digit) % 10**12


def deal(state):
    for seat in range(state.players):
        for card in state.cards:
            state.deck.move(card, to=state.hand[seat])


@ms.move(card=Court.hand)
def discard(state, seat, card):
    state.hand[seat].move(card, to=state.discards)
    note(state, 1)


@ms.move(when=lambda view: "Shield" in view.hand)
def block(state, seat):
    state.hand[seat].move("Shield", to=state.discards)
    note(state, 2)
    state.ask(state.active, discard)


def strike(state, target, card):
    note(state, 3)
    if not state.answers and card == "Raid":
        state.gold[target] -= 1


@ms.move()
def take_gold(state, seat):
    state.gold[seat] += state.about


@ms.move(
    start=ROAD,
    end=ROAD.next_to("start"),
    pace=range(1, 3),
    when=lambda view, start, end, pace: start == view.pawn[view.seat] and end + pace < 4,
    in_steps=True,
)
def walk(state, seat, start, end, pace):
    state.pawn[seat] = end
    state.gold[seat] += pace


@ms.move(card=Court.hand)
def play(state, seat, card):
    state.hand[seat].move(card, to=state.discards)
    if card == "Raid":
        for rival in state.rivals(seat):
            state.ask(rival, block, up_to=1)
            state.then(strike, rival, card)
    elif card == "Gift":
        state.ask(seat, take_gold, walk, about=5)
    elif card == "Purge":
        state.ask(seat, discard, up_to=2)
        for rival in state.rivals(seat):
            state.ask(rival, discard, times=len(state.hand[rival]) - 2)


def finish(state, seat):
    note(state, 9)
    state.over = state.turns == 7


GAME = ms.assemble(
    Court,
    name="court",
    players=3,
    start=deal,
    phases=[
        ms.Phase("playing", [play], optional=True),
        ms.Phase("paying", [discard], until=lambda s, seat: len(s.hand[seat]) < 4, end=finish),
    ],
)
NUMBERS = {move.name: number for number, move in GAME.named_moves.items()}


@pytest.fixture(params=[False, True], ids=["compiled", "plain"])
def match(request):
    return Match(make_rules(GAME, 3, {}, plain=request.param), seed=1)


def legal(match):
    return {GAME.named_moves[number].name for number in match.legal_moves()}


def make(match, *names):
    for name in names:
        assert name in legal(match)
        match.apply(NUMBERS[name])


def test_effects_nest_in_reading_order(match):
    make(match, "play(Raid)")
    assert (match.seat, match.table.active) == (1, 0)
    assert legal(match) == {"block", "done(block)"}
    make(match, "block")
    assert match.seat == 0
    make(match, "discard(Gift)")
    assert match.seat == 2
    make(match, "done(block)")
    assert match.table.history == 21339
    assert match.standings() == [0, 0, -1]
    assert (match.seat, match.table.phase, match.table.turns) == (1, "playing", 1)


def test_up_to_and_down_to(match):
    make(match, "play(Purge)", "discard(Raid)", "done(discard)")
    for seat in (1, 2):
        assert (match.seat, match.table.answers_left) == (seat, 2)
        assert "done(discard)" not in legal(match)
        make(match, "discard(Gift)", "discard(Shield)")
    assert list(match.table.sizes.hand) == [2, 2, 2]


def test_a_seat_that_cannot_react_is_asked_all_the_same(match):
    make(match, "play(Purge)", "done(discard)")
    make(match, *["discard(Gift)", "discard(Shield)"] * 2, "play(Raid)")
    assert (match.seat, legal(match)) == (2, {"done(block)"})


def test_choose_one_with_a_move_in_steps(match):
    make(match, "play(Gift)")
    assert legal(match) == {"take_gold", "walk(0)"}
    with match.trying():
        make(match, "take_gold")
        assert match.standings()[0] == 5
    make(match, "walk(0)")
    assert legal(match) == {"walk_end(1)"}
    assert (match.state.private[0].chosen.walk_start, match.table.pawn[0]) == (0, 0)
    make(match, "walk_end(1)")
    assert legal(match) == {"walk_pace(1)", "walk_pace(2)"}
    make(match, "walk_pace(2)")
    assert (match.table.pawn[0], match.standings()[0], match.seat) == (1, 2, 1)


def test_steps_add_up_where_arguments_multiply():
    assert GAME.moves < 3 * len(ROAD)


def test_an_optional_phase_can_be_skipped_and_another_repeats(match):
    make(match, "done(playing)")
    assert (match.seat, match.table.phase) == (0, "paying")
    make(match, "discard(Gift)")
    assert (match.seat, match.table.history) == (1, 19)


def test_every_position_can_be_imagined_and_plain_python_agrees():
    rng = random.Random(1)
    compiled, plain, guess = (
        Match(make_rules(GAME, 3, {}, plain=each), seed=1) for each in (False, True, False)
    )
    for seed in range(8):
        compiled.restart(seed)
        plain.restart(seed)
        while not compiled.over:
            assert compiled.legal_moves() == plain.legal_moves()
            for seat in range(3):
                guess.set_state(compiled.state)
                guess.resample(seat, seed)
                assert guess.view_bytes(seat) == compiled.view_bytes(seat)
                assert seat != compiled.seat or guess.legal_moves() == compiled.legal_moves()
                while not guess.over:
                    guess.apply(rng.choice(guess.legal_moves()))
            move = rng.choice(compiled.legal_moves())
            compiled.apply(move)
            plain.apply(move)
            assert compiled.memory_bytes() == plain.memory_bytes()


def test_a_rule_that_hands_itself_on_is_still_cached():
    def again(state):
        state.then(again)

    def recur(state):
        recur(state)

    assert identify(again, {}).may_be_stored
    assert not identify(recur, {}).may_be_stored


def test_a_rule_that_looks_a_card_up_in_its_file_is_still_cached():
    game = runpy.run_path(EXAMPLES / "deck_builder.py", run_name="deck_builder")["GAME"]
    assert identify(game.start, {}).may_be_stored


def one_move(rule, *, plain=True):
    game = ms.assemble(Court, name="faulty", players=2, start=deal, moves=[ms.move()(rule)])
    ms.simulate(game, games=2, seed=1, plain=plain)


def too_early(state, seat):
    state.ask(seat, discard)
    state.gold[seat] += 1


def leaks(state, seat):
    state.then(strike, seat, state.deck.draw(to=state.hand[seat]))


def asks_for_no_move(state, seat):
    state.ask(seat, discard, deal)


def lacks_a_number(state, seat):
    state.then(strike, seat)


def both_counts(state, seat):
    state.ask(seat, discard, times=1, up_to=2)


def forever(state, seat=0):
    state.then(forever, seat)
    state.then(forever, seat)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (too_early, "changed the game after state.ask"),
        (asks_for_no_move, "with @move"),
        (lacks_a_number, "strike takes 2 numbers after the state, not 1"),
        (both_counts, "not both"),
        (forever, "more than 32"),
    ],
)
@pytest.mark.parametrize("plain", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_faulty_effect_says_what_to_write(rule, said, plain):
    with pytest.raises((ms.InputError, ms.RunError), match=said):
        one_move(rule, plain=plain)


def test_a_hidden_card_cannot_be_put_on_the_agenda():
    def draw_secretly(state):
        state.deck.draw(to=state.hand[0], count=2)

    game = ms.assemble(
        Court, name="leaky", players=2, start=draw_secretly, moves=[ms.move()(leaks)]
    )
    with pytest.raises(ms.RunError, match="a card that not everyone has seen"):
        ms.simulate(game, games=2, seed=1, plain=True)


def test_a_field_cannot_take_a_name_that_phases_need():
    class Own(Court):
        phase = ms.Count()

    with pytest.raises(ms.InputError, match="with phases the kit has its own phase"):
        ms.assemble(Own, name="own", players=2, phases=[ms.Phase("only", [discard])])


def test_money_with_one_draw_card_beats_plain_money():
    file = EXAMPLES / "deck_builder.py"
    lineup = ["money-and-draw", "money"]
    result = ms.simulate("deck-builder", load=file, strategies=lineup, games=4000, seed=1)
    assert 0.70 < result.strategies.set_index("name").win_rate["money-and-draw"] < 0.77


@pytest.mark.slow
@pytest.mark.parametrize("name", ["deck-builder", "deduction", "hex-map"])
def test_each_example_passes_check(name):
    file = EXAMPLES / f"{name.replace('-', '_')}.py"
    assert ms.check(name, load=file, players=2, games=100, seed=1).passed


@pytest.mark.slow
def test_a_review_does_not_search_a_long_game():
    for name, is_searched in (("deck_builder", False), ("deduction", True)):
        file = EXAMPLES / f"{name}.py"
        request = StudyRequest(name.replace("_", "-"), {"load": file, "players": 2, "seed": 1})
        assert bool(Costs(request, [request.rules(2)]).playouts(2)) == is_searched
