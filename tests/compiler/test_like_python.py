"""Compiled rules mean what Python means, or else they fail with the user's line."""

import random
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from textwrap import dedent, indent

import numpy as np
import pytest

import meeplesim as ms
from meeplesim._src.sim.compiler.machine_code import compiled
from meeplesim._src.sim.compiler.ordinary import rewriting
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import allocate, record

GAME = """
import meeplesim as ms

class G(ms.Kit):
    two = ms.Integer(2, 0, 9, help="Two.")
    cards = ms.Cards([
        dict(name="Gem", count=2, price="$5", suit="red", points=4),
        dict(name="Rock", count=1, price="free", suit="blue", points=1),
    ])
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    wood = ms.Count(0, 10).per(ms.SEAT)
    by_suit = ms.Count().per(cards.axis("suit"))
    done = ms.YesNo().per(ms.SEAT)
    gold = ms.Points()

def pay(row, seat, amount):
    row[seat] += amount

@ms.move()
def go(state, seat):
    cards = state.cards
    state.deck.draw(to=state.hand[seat], count=3)
{body}
    state.over = True

GAME = ms.assemble(G, name="g", players=1, moves=[go], cooperative=True)
"""


def score(body, **more):
    Path("g.py").write_text(GAME.format(body=indent(dedent(body).strip(), "    ")), "utf-8")
    return ms.simulate("g", load="g.py", games=1, seed=1, **more).seats.mean_score[0]


FAILING = {
    "falls to -3, but is declared to be at least 0": "state.wood[seat] -= 3",
    "does not fit the 32 bits": "state.gold[seat] += 3000 * 1_000_000",
    "a fraction would be cut": "pay(state.gold, seat, 3 / state.two)",
    "out of bounds": "state.gold[seat] += cards.points[state.deck.draw(to=state.hand[0], count=0)]",
    "holds words ('free' in row 2 (Rock))": "state.gold[seat] += cards.price[0]",
    "the column price holds words": "state.gold[seat] = 1 if cards.price[0] else 2",
    "the column suit holds words": "state.gold[seat] = cards.suit[0] < cards.suit[1]",
    "make an axis with": "state.gold[seat] = cards.price[0] == 5",
    "'Red' is none of the choices": "state.gold[seat] = cards.suit[0] == 'Red'",
    "bonus": "if state.two > 5: bonus = 4\nstate.gold[seat] += bonus",
}
FAILING_ONLY_COMPILED = {
    "more than the 64 bits": "state.gold[seat] += (state.two << 62) * 4 // 2**60",
    "negative power": "state.gold[seat] += round(100 * 2 ** (state.two - 3))",
    "compare with ==, not is": "state.gold[seat] += state.done[seat] is True",
    "is a generator": "each = (c for c in range(3)); state.gold[seat] += sum(each) + sum(each)",
    "seems never to end": "while state.two: state.gold[seat] = len(state.deck)",
}


@pytest.mark.parametrize(
    ("cause", "is_plain"),
    [(cause, False) for cause in FAILING | FAILING_ONLY_COMPILED] + [(c, True) for c in FAILING],
)
def test_what_would_go_wrong_in_silence_names_its_line(cause, is_plain):
    body = (FAILING | FAILING_ONLY_COMPILED)[cause]
    with pytest.raises((ms.InputError, ms.RunError)) as failure:
        score(body, plain=is_plain)
    message = str(failure.value)
    line = "row[seat] += amount" if body.startswith("pay") else body.splitlines()[-1]
    assert cause in message and line in message


def test_what_is_right_still_works():
    body = """
        state.wood[seat] -= 3
        state.wood[seat] = max(state.wood[seat], 0)
        state.by_suit[cards.suit[1]] += 7
        in_order = sorted(range(40), key=lambda card: card % state.two)
        mixed = (state.two * 6364136223846793005 + 1) & 255
        pay(state.gold, seat, 4 / state.two)
        state.gold[seat] += state.by_suit[1] + 100 * in_order[1] + 1000 * mixed
        state.gold[seat] += cards.price[0] == cards.suit[0]
        """
    assert score(body) == score(body, plain=True) == 2 + 7 + 200 + 1000 * 91


def test_a_fractional_standing_is_refused():
    text = GAME.format(body="    state.gold[seat] += 4")
    text = text.replace(
        "GAME =", "def standing(state, seat):\n    return state.gold[seat] / 3\nGAME ="
    )
    Path("g.py").write_text(
        text.replace("cooperative=", "standing=standing, cooperative="), "utf-8"
    )
    with pytest.raises(ms.RunError, match=r"standing gave a fraction.*def standing"):
        ms.simulate("g", load="g.py", games=1)


def test_the_first_run_notices_a_compiler_that_is_wrong(monkeypatch):
    monkeypatch.setitem(rewriting._LOOPS, "any", rewriting._LOOPS["all"])
    with pytest.raises(ms.InputError, match="differs from Python: in deal 1, the move go"):
        score(
            "state.gold[seat] += any(card == 1 for card in state.hand[seat])  # for the net\n"
            "state.turns = 77"
        )


LAYOUT = record(a=np.int64, b=np.int64, small=np.int8, medium=np.int32, row=(np.int16, 4))
NUMBERS = [0, 1, -1, 2, 3, 7, -5, 63, 64, 100, 2**31, -(2**40), 2**62]
OPERATORS = ["+", "-", "*", "//", "%", "&", "|", "^", "<", "==", ">=", "and", "or"]


def expression(chooser, depth):
    if not depth:
        return chooser.choice(["x.a", "x.b", "x.small", "x.row[x.a % 4]", "y", "2", "-3", "40"])
    one, other = (expression(chooser, chooser.randrange(depth)) for _ in range(2))
    forms = [
        *(f"({one} {operator} {other})" for operator in OPERATORS),
        f"((x.small + {one}) << ({other}) % 70)",
        f"({one} >> ({other}) % 70)",
        f"({one}) ** (({other}) % 5 - 1)",
        f"(-{one})",
        f"abs({one})",
        f"max({one}, {other})",
        f"({one} if {other} else 5)",
        f"sum(k * {one} for k in range(3) if k != {other})",
        f"sorted([3, 9, 4, 7], key=lambda k: (k + {one}) % 2)[1]",
    ]
    return f"int({chooser.choice(forms)})" if chooser.random() < 0.3 else chooser.choice(forms)


def random_rule(seed):
    chooser = random.Random(seed)
    lines = ["def rule(x):", "    if x.a > -4:", "        y = x.b"]
    for _ in range(4):
        target = chooser.choice(["y", "x.small", "x.medium", "x.row[x.b % 4]"])
        statement = f"{target} {chooser.choice(['=', '+='])} int({expression(chooser, 2)})"
        opening = chooser.choice(["", f"if {expression(chooser, 1)}: ", "for _ in range(2): "])
        lines.append(f"    {opening}{statement}")
    path = Path(f"rule{seed}.py").absolute()
    path.write_text("\n".join([*lines, "    return 0\n"]), "utf-8")
    module = module_from_spec(spec := spec_from_file_location(path.stem, path))
    spec.loader.exec_module(module)
    return module.rule


def outcome(rule, a, b):
    numbers = allocate(LAYOUT)
    numbers["a"], numbers["b"] = a, b
    try:
        rule(numbers)
    except (ArithmeticError, ValueError, NameError) as error:
        return error
    return numbers.tobytes()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_a_generated_rule_gives_pythons_result_or_an_error(seed):
    rule = random_rule(seed)
    call = compiled(rule, (allocate(LAYOUT),), {}, checked=True, title="a rule").call
    for a in NUMBERS:
        for b in NUMBERS:
            found, expected = outcome(call, a, b), outcome(lambda x: rule(plain(x)), a, b)
            is_beyond_machine_code = "64 bits that" in str(found) or "negative power" in str(found)
            if not is_beyond_machine_code:
                both_fail = isinstance(found, Exception) and isinstance(expected, Exception)
                assert both_fail or found == expected, (a, b, Path(f"rule{seed}.py").read_text())
