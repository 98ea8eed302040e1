"""A hand is the same thing in a move, a `when` and a strategy, and seats follow it in a swap."""

import runpy

import pytest

import meeplesim as ms
from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.sim.play.engine import Engine, _may_read_knowledge
from tests.small import EXAMPLES


class Table(ms.Kit):
    cards = ms.Cards({"Copper": 6, "Estate": 3, "Gold": 3})
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    row = ms.Pile(cards).per(ms.SEAT)
    score = ms.Points()


GOLD = Table.cards["Gold"]


def code_of(pile):
    """A number that depends on `len`, `in`, `if`, `count` and the order of a loop."""
    code = len(pile) + 5 * (GOLD in pile) + pile.count(GOLD) + (1 if pile else 0)
    for card in pile:
        code = 3 * code + card
    return code % 61


def deal(state):
    for seat in range(state.players):
        state.deck.draw(to=state.hand[seat], count=2)
    state.deck.draw(to=state.row[1], count=3)
    state.hand[1].show(to=0)


def seen_in_a_when(view, code):
    return code_of(view.known.hand[1]) == code % 61 or code >= 61


@ms.move(code=range(61 * 3), when=seen_in_a_when)
def say(state, seat, code):
    own = (code_of(state.hand[0]) + code_of(state.row[1])) % 61
    state.score[seat] += code == code_of(state.hand[1]) or code == 61 + own
    state.over = True


GAME = ms.assemble(Table, name="hands", players=3, start=deal, moves=[say])
SAY = GAME.move_number("say")


@ms.strategy(GAME)
def from_its_view(view):
    return SAY(61 + (code_of(view.me.hand) + code_of(view.table.row[1])) % 61)


@ms.strategy(GAME)
def lowest_allowed(view):
    return ms.legal_moves(view)[0]


@ms.strategy(GAME)
def by_counts(view):
    return SAY(61 + view.me.hand[GOLD])


@ms.strategy(GAME)
def by_sum(view):
    return SAY(61 + view.me.hand.sum())


@pytest.mark.parametrize("plain", [False, True])
def test_a_pile_reads_alike_everywhere(plain):
    for strategy in (from_its_view, lowest_allowed):
        result = ms.simulate(GAME, strategies=strategy, games=60, seed=1, plain=plain)
        assert result.seats.mean_score[0] == 1


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("strategy", [by_counts, by_sum])
def test_a_pile_used_as_counts_is_refused_with_what_to_write(strategy, plain):
    with pytest.raises((ms.InputError, ms.RunError), match=r"pile\.count\(card\).*view\.me\.hand"):
        ms.simulate(GAME, strategies=strategy, games=1, plain=plain)


@ms.move()
def swap(state, seat):
    mine, theirs = list(state.hand[1]), list(state.hand[2])
    for card in mine:
        state.hand[1].move(card, to=state.hand[2])
    for card in theirs:
        state.hand[2].move(card, to=state.hand[1])
    state.turns += 1
    state.over = state.turns == 3


@ms.move()
def rob(state, seat):
    state.hand[1].draw(to=state.hand[2])
    state.hand[2].draw(to=state.hand[1])
    state.turns += 1
    state.over = state.turns == 3


SWAPPING = ms.assemble(Table, name="swapping", players=3, start=deal, moves=[swap, rob])


def test_an_onlooker_follows_a_hand_through_a_swap_but_not_through_blind_draws():
    for number in range(1, 30):
        match = ms.match(SWAPPING, seed=1, deal=number)
        seen = match.view(2)["me"]["hand"]
        match.play("swap")
        nothing = dict.fromkeys(seen, 0)
        assert match.view(1)["me"]["known.hand"] == {1: nothing, 2: nothing, 3: seen}
        match.play("rob")
        assert match.view(1)["me"]["known.hand"] == dict.fromkeys((1, 2, 3), nothing)


@pytest.mark.slow
def test_what_it_then_knows_passes_every_check():
    assert ms.check(SWAPPING, seed=1).passed


class Dice(ms.Kit):
    both = ms.Flag(False, help="Seat 1 rolls as well.")
    die = ms.Die(1000)
    score = ms.Points()


@ms.move(together=True)
def act(state, seat):
    if seat == 1 or state.both:
        state.score[seat] += state.die.roll()
    state.over = True


def test_a_seats_roll_stays_the_same_when_moves_are_made_together():
    game = ms.assemble(Dice, name="dice", players=2, moves=[act])
    alone, both = (
        ms.simulate(game, set={"both": b}, games=20, seed=1).seats for b in (False, True)
    )
    assert alone.mean_score[1] == both.mean_score[1] and both.mean_score[0] > 0


def engine_for(game, strategy):
    request = Request(game, players=2, strategies=[strategy], seed=1)
    return Engine(request.batch(request.rules(2)))


@pytest.mark.parametrize(
    "name",
    [
        "garden",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("deck_builder", "deduction", "dykes", "lost_cities_kit")
        ),
    ],
)
def test_games_are_the_same_whether_or_not_knowledge_is_kept(name):
    game = runpy.run_path(EXAMPLES / f"{name}.py", run_name=name)["GAME"]
    engine = engine_for(game, "random")
    assert engine.is_knowledge_unread
    without = engine.play(0, 50).values
    engine.is_knowledge_unread = False
    assert (engine.play(0, 50).values == without).all()


def test_knowledge_is_kept_for_whatever_reads_it():
    game = runpy.run_path(EXAMPLES / "garden.py", run_name="garden")["GAME"]

    def cards_known(view):
        return len(view.me.known.hand[1 - view.table.seat])

    @ms.strategy(game)
    def watchful(view):
        if view.table.turns and cards_known(view) != view.table.sizes.hand[0]:
            return -1
        return ms.random_move(view)

    engine = engine_for(game, watchful)
    assert not engine.is_knowledge_unread
    engine.play(0, 5)
    for other in ("search", ms.like("random", never=["plant(Oak)"], name="picky")):
        request = Request(game, players=2, strategies=[other], seed=1)
        assert _may_read_knowledge(request.batch(request.rules(2)))
