"""The generator, the shuffles and the bit sets, compiled and as plain Python."""

import random
from collections import Counter
from math import factorial

import numpy as np
import pytest
from scipy import stats

from meeplesim._src.sim.compiler.machine_code import compiled
from meeplesim._src.sim.parts import bits, chance
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import allocate, record
from meeplesim._src.sim.play import steps

UNLIKELY = 1e-4
TRAY = record(
    rng=chance.STREAM, items=(np.int16, chance.MOST_CARDS), copies=(np.int16, 300), fraction=float
)
(
    ONLY,
    CONTAINS,
    SIZE_OF,
    LOWEST,
    HIGHEST,
    MEMBERS,
    NTH_MEMBER,
    DERIVE,
    NEXT_KEY,
    RANDOM_BELOW,
    RANDOM_FRACTION,
    RANDOM_MEMBER,
    SHUFFLE,
    SHUFFLE_DECK,
) = range(14)


def _call(tray, function, first, second):
    """Every function behind one entry point, so that there is one thing to compile."""
    if function == ONLY:
        return bits.only(first)
    if function == CONTAINS:
        return int(bits.contains(first, second))
    if function == SIZE_OF:
        return bits.size_of(first)
    if function == LOWEST:
        return bits.lowest(first)
    if function == HIGHEST:
        return bits.highest(first)
    if function == NTH_MEMBER:
        return bits.nth_member(first, second)
    if function == DERIVE:
        return chance.derive(first, second)
    if function == NEXT_KEY:
        return chance.next_key(tray.rng)
    if function == RANDOM_BELOW:
        return chance.random_below(tray.rng, first)
    if function == RANDOM_MEMBER:
        return chance.random_member(tray.rng, first)
    if function == SHUFFLE_DECK:
        return chance.shuffle_deck(tray.items, tray.copies[:first], second)
    count = 0
    if function == MEMBERS:
        for member in bits.members(first):
            tray.items[count] = member
            count += 1
    elif function == RANDOM_FRACTION:
        tray.fraction = chance.random_fraction(tray.rng)
    else:
        chance.shuffle(tray.items, first, second)
    return count


class Form:
    """The functions in one of their two forms, with a random stream of their own."""

    def __init__(self, is_compiled):
        self.tray = allocate(TRAY)
        self._call, self._tray = _call, plain(self.tray)
        if is_compiled:
            code = compiled(_call, (self.tray, 0, 0, 0), {}, checked=True, title="chance")
            self._call, self._tray = code.call, self.tray

    def __call__(self, function, first=0, second=0):
        return self._call(self._tray, function, first, second)

    def shuffled(self, count, key):
        self.tray["items"][:count] = np.arange(count)
        self(SHUFFLE, count, key)
        return self.tray["items"][:count].tolist()

    def deck(self, copies, key):
        self.tray["copies"][: len(copies)] = copies
        return self.tray["items"][: self(SHUFFLE_DECK, len(copies), key)].tolist()


@pytest.fixture(params=["compiled", "plain"])
def form(request):
    return Form(request.param == "compiled")


@pytest.fixture
def fast():
    return Form(is_compiled=True)


def signed(word):
    return (word + 2**63) % 2**64 - 2**63


def words(count):
    rng = random.Random(1)
    dense = [rng.getrandbits(64) for _ in range(count)]
    sparse = [word & rng.getrandbits(64) & rng.getrandbits(64) for word in dense]
    return [0, 1, -1, -(2**63), 2**63 - 1, *map(signed, dense + sparse)]


def check_uniform(outcomes, possible):
    counts = Counter(outcomes)
    assert len(counts) == possible
    assert stats.chisquare(list(counts.values())).pvalue > UNLIKELY


def test_the_generator_gives_the_published_outputs_of_splitmix64(form):
    # The usual test vector: the first five outputs from the seed 1234567.
    published = [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
        4593380528125082431,
        16408922859458223821,
    ]
    form.tray["rng"]["position"] = 1234567
    assert [form(NEXT_KEY) for _ in published] == [*map(signed, published)]
    assert [form(DERIVE, 1234567, label) for label in range(5)] == [*map(signed, published)]


def test_bit_sets_behave_as_sets(form):
    for word in words(20):
        members = [member for member in range(64) if word >> member & 1]
        assert form.tray["items"][: form(MEMBERS, word)].tolist() == members
        assert form(SIZE_OF, word) == len(members)
        assert form(LOWEST, word) == min(members, default=64)
        assert form(HIGHEST, word) == max(members, default=-1)
        assert [member for member in range(64) if form(CONTAINS, word, member)] == members
        assert [form(NTH_MEMBER, word, place) for place in range(64)] == (members + [64] * 64)[:64]


def test_a_set_of_one_member(form):
    for member in range(64):
        assert signed(form(ONLY, member)) == signed(2**member)


@pytest.mark.parametrize("place", [-1, -64, 64, 65, 1000])
def test_there_is_no_member_at_a_place_outside_the_set(form, place):
    assert [form(NTH_MEMBER, word, place) for word in (0, 0b1011, -1)] == [64] * 3


def test_compiled_and_plain_chance_agree(fast):
    def results(form):
        for key in words(10):
            form.tray["rng"]["position"] = key
            yield form(DERIVE, key, key >> 7), form(NEXT_KEY), form(RANDOM_MEMBER, key | 4)
            yield [form(RANDOM_BELOW, count) for count in (1, 2, 7, 1000, 2**31 - 1, 2**31)]
            yield form(RANDOM_FRACTION), form.tray["fraction"], form.tray["rng"]["position"]
            yield form.shuffled(30, key), form.deck([3, 0, 9, 1], key)

    assert list(results(fast)) == list(results(Form(is_compiled=False)))


@pytest.mark.parametrize("count", [2**32, 10**12, 2**62])
def test_a_random_number_below_a_large_count_is_in_range_or_refused(form, count):
    try:
        numbers = [form(RANDOM_BELOW, count) for _ in range(50)]
    except ValueError:
        return
    assert 0 <= min(numbers) < count / 2 < max(numbers) < count


def test_random_numbers_are_uniform_and_independent_of_the_last(fast):
    check_uniform(((fast(RANDOM_BELOW, 7), fast(RANDOM_BELOW, 6)) for _ in range(10_000)), 42)
    some = signed(1 | 1 << 17 | 1 << 40 | 1 << 63)
    check_uniform((fast(RANDOM_MEMBER, some) for _ in range(4000)), 4)
    fractions = [fast(RANDOM_FRACTION) + fast.tray["fraction"] for _ in range(5000)]
    assert 0 <= min(fractions) <= max(fractions) < 1
    assert stats.kstest(fractions, "uniform").pvalue > UNLIKELY


def test_every_order_is_as_likely(fast):
    check_uniform((tuple(fast.shuffled(5, key)) for key in range(12_000)), factorial(5))
    check_uniform((tuple(fast.deck([1] * 5, key)) for key in range(12_000)), factorial(5))
    check_uniform((tuple(fast.deck([2, 0, 3, 1], key)) for key in range(6000)), 60)


def test_any_card_of_a_large_deck_is_as_likely_in_any_place(fast):
    size, deals = 64, 4000
    for shuffle in (lambda key: fast.shuffled(size, key), lambda key: fast.deck([1] * size, key)):
        counts = np.zeros((size, size))
        for key in range(deals):
            counts[shuffle(key), np.arange(size)] += 1
        # The rows and columns of a permutation are tied, which scales Pearson's statistic.
        statistic = stats.chisquare(counts.ravel()).statistic * (size - 1) / size
        assert UNLIKELY < stats.chi2.sf(statistic, (size - 1) ** 2) < 1 - UNLIKELY


@pytest.mark.parametrize("copies", [[], [0], [1], [512], [2] * 256, [0] * 255 + [3]])
def test_a_deck_has_exactly_its_cards(form, copies):
    assert Counter(form.deck(copies, key=1)) == Counter(dict(enumerate(copies)))


@pytest.mark.parametrize("copies", [[513], [256, 257], [1] * 257])
def test_a_deck_that_is_too_large_is_refused(form, copies):
    with pytest.raises(ValueError, match="at most 512 cards, of at most 256 kinds"):
        form.deck(copies, key=1)


@pytest.mark.parametrize("copies", [[8, 5, 3] * 9, [2] * 256])
def test_a_deck_lies_in_the_order_of_its_copies_ranks(fast, copies):
    for key in range(100):
        ranks = [
            ((chance.derive(key, 512 * card + copy) % 2**62) >> 8, card)
            for card, count in enumerate(copies)
            for copy in range(count)
        ]
        assert fast.deck(copies, key) == [card for _, card in sorted(ranks)]


def test_removing_a_card_leaves_the_others_in_the_same_order(fast):
    copies = [8, 5, 3, 9, 5] * 4 + [4, 4, 2]
    for key in range(200):
        card = key % len(copies)
        whole = fast.deck(copies, key)
        fewer = fast.deck([count - (kind == card) for kind, count in enumerate(copies)], key)
        places = [place for place, kind in enumerate(whole) if kind == card]
        assert fewer in [whole[:place] + whole[place + 1 :] for place in places]


def test_each_seat_of_each_game_has_a_stream_of_its_own():
    origins = list(np.ndindex(4, 8, 5, 5))
    assert len({steps.player_key(*origin) for origin in origins}) == len(origins)
