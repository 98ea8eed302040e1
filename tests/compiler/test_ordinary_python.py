"""Ordinary Python gives compiled what it gives uncompiled, or the message says what to write."""

import linecache
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.compiler.identity import begin_request
from meeplesim._src.sim.compiler.uncompiled import uncompiled
from meeplesim._src.sim.define.options import layout_of
from meeplesim._src.sim.define.shipping import pack, unpack
from meeplesim._src.sim.parts.plain import one_of, plain
from meeplesim._src.sim.parts.records import allocate
from tests.compiler.cells import HEAD, cell, machine_code

DATA = """
class Suit(enum.IntEnum):
    RED = 0
    BLUE = 1
    GOLD = 5
    def bonus(self): return 7 if self is Suit.GOLD else 1
class Phase(enum.Enum):
    BID = "bid"
    PAY = "pay"
@dataclasses.dataclass(frozen=True)
class Card:
    name: str
    suit: Suit
    points: int = 2
    needs: tuple = ()
    @property
    def doubled(self): return 2 * self.points
    def worth(self, times, plus=1): return self.points * times + plus
class Joker(Card):
    def worth(self, times, plus=1): return 100 * times
@dataclasses.dataclass(frozen=True)
class Bid:
    coins: int
    seat: int = 3
class Offer(NamedTuple):
    price: int
    rate: float = 0.5
JOKER = Joker("joker", Suit.GOLD)
CARDS = [Card("ace", Suit.RED, 11), Card("two", Suit.BLUE, needs=(1, 2)), JOKER]
POINTS, RAGGED, SHARES = [3, 1, 4, 1, 5], [[1], [], [2, 3]], [1, 0.5]
PRICES, NAMED, GRID = {1: 10, 2: 20, 10**9: 7}, {"ace": 1, "two": 2}, {(0, 1): 5, (2, 2): 6}
OFFERS, ARRAYS = (Offer(1), Offer(2, 2.0)), {0: np.arange(3), 1: np.ones(3, int)}
def twice(n): return 2 * n
def times(by, n): return by * n
EFFECTS = {Suit.RED: twice, Suit.BLUE: functools.partial(times, 3), Suit.GOLD: lambda n: -n}
"""
WORKING = {
    "lists": [
        "POINTS[n] + POINTS[-1] + POINTS[-n] + len(POINTS) + (n in POINTS) + sum(POINTS)",
        "max(POINTS) + POINTS.index(4) + POINTS.count(n) + sum(POINTS[1 : n + 2])",
        "len(RAGGED[n]) + sum(RAGGED[n]) + (not RAGGED[n]) + int(SHARES[n % 2] * 4)",
        "[5, 6, 7][n] + (n in {0, 2}) + sum(a * b for a, b in zip(POINTS, reversed(POINTS)))",
    ],
    "dictionaries": [
        "PRICES.get(n, -n) + (n in PRICES) + PRICES[10**9] + GRID.get((n, 2), 0)",
        "sum(k * v for k, v in PRICES.items() if k < 5) + NAMED.get(CARDS[n].name, 9)",
        "NAMED['ace' if n else 'two'] + ARRAYS[n % 2][2] + {0: 4, 1: 5, 2: 6}[n]",
    ],
    "enums": [
        "POINTS[Suit.BLUE] + Suit(n % 2).value + sum(s.bonus() for s in Suit) + len(Suit)",
        "(n == Suit.BLUE) + (CARDS[n].suit is Suit.GOLD) + (CARDS[n].suit.name == 'RED')",
        "((Phase.BID if n else Phase.PAY) is Phase.BID) + (Phase('pay') == Phase.PAY)",
    ],
    "objects": [
        "CARDS[n].doubled + CARDS[n].worth(3) + CARDS[n].worth(plus=n, times=2)",
        "(CARDS[n] == JOKER) + CARDS[n].name.startswith('t') + sum(CARDS[n].needs)",
        "len(str(CARDS[n].name))",
        "(JOKER if n else CARDS[0]).points + EFFECTS[CARDS[n].suit](n + 1)",
        "int(Offer(n).rate * 4 + OFFERS[n % 2].rate) + Bid(n).seat + Bid(seat=n, coins=2).coins",
    ],
    "generators": [
        "max(p * n for p in POINTS) + min((p for p in POINTS if p > 9 * n), default=-4)",
        "any(p == n for p in POINTS) + all(1 // (3 - p) > 5 for p in POINTS[1:] + [3])",
        "max(CARDS, key=lambda card: card.worth(n)).points + next((p for p in POINTS if p < n), 8)",
        "sum(max(a * b for b in range(a + 1)) for a in range(n + 2) for _ in range(2))",
        "len([sum(p for p in range(a)) for a in range(n)]) + list(-p for p in POINTS)[n]",
    ],
}


@pytest.mark.parametrize("kind", WORKING)
def test_it_computes_what_python_does(kind):
    lines = "".join(f"\n    total = total * 31 + {each}" for each in WORKING[kind])
    function = cell(f"{DATA}def f(n):\n    total = 0{lines}\n    return total")["f"]
    code = machine_code(function)
    assert [code(n) for n in range(3)] == [function(n) for n in range(3)]


def test_it_raises_what_python_does():
    function = cell(f"""{DATA}
def f(n):
    if n == 0: return max(p for p in POINTS if p > 9)
    return POINTS[n] if n > 4 else PRICES[n] if n > 1 else Suit(n + 1)""")["f"]
    for number, error in ((0, ValueError), (1, ValueError), (3, KeyError), (5, IndexError)):
        with pytest.raises(error):
            machine_code(function)(number)


def test_a_constant_that_is_changed_in_place_is_compiled_again():
    names = cell("V = [{'a': 1}]\ndef g(n): return V[n]['a']\ndef f(n): return g(n)")
    assert machine_code(names["f"])(0) == 1
    names["V"][0]["a"] = 2
    begin_request()
    assert machine_code(names["f"])(0) == 2


def test_a_file_that_was_edited_after_it_ran_is_not_read_in_its_place():
    source, names = "def f(n):\n    return [1, 2][n]\n", {"__name__": "mine"}
    exec(compile(source, "mine.py", "exec"), names)
    Path("mine.py").write_text(source.replace("1, 2", "3, 4"))
    assert machine_code(names["f"])(0) == 1


def test_a_generator_compiles_on_a_worker_that_lacks_its_file():
    function = cell("def f(n): return sum(each for each in range(n))")["f"]
    pickled = pack(function)
    del linecache.cache[function.__code__.co_filename]
    assert machine_code(unpack(pickled))(4) == 6


def test_large_keys_are_told_from_their_neighbours():
    names = cell("""
        SETS = {1 << 59: 1, 3: 2}
        def f(n): return int((1 << 59) + n in SETS)
    """)
    assert [machine_code(names["f"])(n) for n in (0, 1)] == [1, 0]


STAKES = layout_of({"stakes": ms.Choice("low", ["low", "high"], help="")}, all=(one_of("xy"), 2))


def test_a_choice_equals_its_name_and_its_place():
    names = cell("""
        WORTH, BY_PLACE = {"low": 100, "high": 200}, {0: 1000, 1: 2000}
        def is_high(stakes): return stakes == "high"
        def by_place(stakes): return BY_PLACE[stakes] + (np.ones(2, np.int64) * stakes).sum()
        def f(rules):
            total = is_high(rules.stakes) + 2 * (rules.stakes == 1) + 4 * ("low" != rules.stakes)
            total += 8 * (rules.stakes in ("high",)) + 16 * (rules.all[1] == "y")
            return total + WORTH[rules.stakes] + by_place(rules.stakes)
    """)
    rules = allocate(STAKES)
    code, in_python = machine_code(names["f"], rules), uncompiled(names["f"], {}, {})
    assert code(rules) == in_python(plain(rules)) == 1100
    rules["stakes"] = rules["all"][1] = 1
    assert code(rules) == in_python(plain(rules)) == 2233


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("return rules.stakes == 'hgih'", "a number is compared with a text"),
        ("return rules.stakes in ('low', 'hgih')", "the choices, which are low, high"),
        ("return rules.stakes == Phase.BID", "use its .value"),
        ("return rules.stakes is Suit.RED", "compare with =="),
        ("POINTS.append(1); return 0", "keep what changes in the state"),
        ("POINTS[0] = 1; return 0", "keep what changes in the state"),
        ("JOKER.points = 1; return 0", "keep what changes in the state"),
        ("return JOKER.pints", "no attribute 'pints'"),
        ("return Card('new', Suit.RED).doubled", "a method"),
        ("return len(collections.Counter(POINTS))", "Counter"),
        ("return (1, 0.5)[rules.stakes]", "mixed kinds"),
        ("x = 1 if rules.stakes else 'a'; return x", "one kind of value"),
        ("rules.all[0] = Phase.BID; return 0", "use an IntEnum"),
        ("global POINTS; POINTS = 1; return 0", "not in a global"),
        ("p = 0; return any((p := q) > 3 for q in POINTS) + p", "write a loop"),
        ("return len([])", "an empty list"),
        ("return pints", "pints is not defined"),
        ("import math; return 0", "at the top of the file"),
        ("random.shuffle(POINTS); return 0", "ignores the seed"),
    ],
)
def test_what_does_not_compile_is_told_with_its_line_and_a_way_out(line, told):
    function = cell(f"{DATA}def f(rules):\n    {line}")["f"]
    with pytest.raises(InputError) as refusal:
        machine_code(function, allocate(STAKES))
    number = len((HEAD + DATA).splitlines()) + 2
    assert told in str(refusal.value) and f"line {number}: {line}" in str(refusal.value)
