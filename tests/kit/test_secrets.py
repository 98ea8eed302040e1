"""Secret numbers reach no other seat, and the replay hides only what is secret."""

import pytest

import meeplesim as ms
from meeplesim._src.analysis.tools.watch.narrator import Narrator
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.play.match import Match

SUIT = ms.Axis("suit", ["cups", "coins"])


class Vault(ms.Kit):
    cards = ms.Cards({"Key": 2, "Lock": 2, "Map": 2})
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    discards = ms.Pile(cards)
    die = ms.Die(6)
    money = ms.Secret(0, 99).per(ms.SEAT)
    stakes = ms.Secret(0).per(ms.SEAT, SUIT)
    shadow = ms.Count().per(ms.SEAT)
    fame = ms.Points()
    hoard = ms.Points(seen_by="owner")


def deal(state):
    for seat in range(state.players):
        state.deck.draw(to=state.hand[seat], count=2)


def finish(state):
    state.end_turn()
    state.over = state.turns == 9


@ms.move()
def earn(state, seat):
    state.money[seat] += state.die.roll(shown=False)
    state.fame[seat] += 1
    state.say(f"you now have {state.money[seat]}", to=seat)
    finish(state)


@ms.move(suit=SUIT, when=lambda view: view.money[view.seat] > 0)
def stake(state, seat, suit):
    state.money[seat] -= 1
    state.stakes[seat, suit] += 1
    state.hoard[seat] += 3
    finish(state)


@ms.move(target=ms.SEAT, card=Vault.cards, when=lambda view, target: len(view.hand[target]) > 0)
def guess(state, seat, target, card):
    if card in state.hand[target]:
        state.fame[seat] += 1
    finish(state)


@ms.move(target=ms.SEAT)
def peek(state, seat, target):
    state.hand[target].show(to=seat)
    finish(state)


@ms.move(card=Vault.hand)
def bury(state, seat, card):
    state.hand[seat].move(card, to=state.deck, under=True)
    finish(state)


@ms.move(card=Vault.hand)
def play(state, seat, card):
    state.hand[seat].move(card, to=state.discards)
    state.say(f"the {card} is gone")
    finish(state)


MOVES = [earn, stake, guess, peek, bury, play]
GAME = ms.assemble(Vault, name="vault", players=3, start=deal, moves=MOVES)
NUMBERS = {move.name: number for number, move in GAME.named_moves.items()}


def after(*names, seed=1, plain=False):
    match = Match(make_rules(GAME, 3, {}, plain=plain), seed)
    for name in names:
        match.apply(NUMBERS[name])
    return match


def told(name, viewer, *earlier):
    return Narrator(after(*earlier), viewer).make(NUMBERS[name])[0].move.text


def test_a_secret_shows_in_its_owners_view_alone():
    cups, coins = (after(*["earn"] * 3, f"stake({suit})") for suit in SUIT.labels)
    assert cups.view_bytes(0) != coins.view_bytes(0)
    assert cups.view_bytes(1) == coins.view_bytes(1)
    assert list(cups.table.standing) == [1, 1, 1]
    assert cups.standings() == [4, 1, 1]


def test_an_imagined_game_guesses_secrets_without_peeking():
    guessed = set()
    for key in range(40):
        cups, coins = (after(*["earn"] * 3, f"stake({suit})") for suit in SUIT.labels)
        own = cups.state.private[1].money
        for match in (cups, coins):
            match.resample(1, key)
        assert cups.memory_bytes() == coins.memory_bytes()
        assert cups.state.private[1].money == own
        guessed.add(cups.state.private[0].money)
    assert len(guessed) > 2


def test_plain_python_guesses_the_same():
    matches = [after(*["earn"] * 5, plain=plain) for plain in (False, True)]
    for match in matches:
        match.resample(2, 7)
    assert matches[0].memory_bytes() == matches[1].memory_bytes()


def test_a_when_cannot_read_a_rivals_secret():
    @ms.move(when=lambda view: view.money[1 - view.seat] == 0)
    def spy(state, seat):
        finish(state)

    game = ms.assemble(Vault, name="spy", players=2, moves=[spy])
    with pytest.raises(ms.RunError, match="cannot see another seat's secret"):
        ms.simulate(game, games=2, seed=1, plain=True)


@pytest.mark.slow
def test_check_finds_a_secret_that_is_copied_to_the_table():
    @ms.move()
    def earn_openly(state, seat):
        state.money[seat] += state.die.roll(shown=False)
        state.shadow[seat] = state.money[seat] + 1
        finish(state)

    def start(state):
        state.shadow[:] = 1

    leaky = ms.assemble(Vault, name="leaky", players=3, start=start, moves=[earn_openly])
    for game, result in ((GAME, "passed"), (leaky, "failed")):
        checks = ms.check(game, games=50, seed=1).checks.set_index("check")
        assert checks.result["secrets"] == result
    assert "shadow, which everyone sees" in checks.problem["secrets"]


def test_a_guess_made_aloud_is_told():
    assert told("guess(seat 2, Map)", 2).startswith("guess seat 2, Map")


def test_a_card_is_told_only_if_it_is_seen():
    card = next(iter(after().state.private[0].hand))
    assert told(f"play({card})", 1) == (
        f"play {card} ({card} from hand to discards; the {card} is gone)"
    )
    assert told(f"bury({card})", 1) == "bury (1 card from hand to deck)"
    assert told(f"bury({card})", 0) == f"bury {card} ({card} from hand to deck)"


def test_only_the_seat_that_looks_is_told_what_it_saw():
    cards = ", ".join(map(str, reversed(list(after().state.private[1].hand))))
    public = "peek seat 2 (seat 2's hand is shown to seat 1"
    assert told("peek(seat 2)", 0) == f"{public}: {cards})"
    assert told("peek(seat 2)", 2) == f"{public})"


def test_a_secret_number_is_told_only_to_its_owner():
    money = after("earn").state.private[0].money
    assert f"die: {money}; you now have {money}" in told("earn", 0)
    assert told("earn", 1) == "earn (seat 1's fame: +1 point)"
    assert told("stake(cups)", 1, *["earn"] * 3) == "stake"
    assert told("stake(cups)", None, *["earn"] * 3).startswith("stake cups (")
