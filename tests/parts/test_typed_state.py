"""Typed declarations lay out the same records, and say what their numbers mean."""

from dataclasses import replace

import numpy as np
import pytest

import meeplesim as ms
from meeplesim._src.sim.parts.records import allocate, bytes_of

COLOUR = ms.Axis("colour", ["red", "blue"])
CARD = ms.Axis("card", ["red 1", "red 2", "blue 1", "joker"], {COLOUR: [0, 0, 1, None].__getitem__})


class Lot:
    size = ms.Count(0, 9, stored_as=np.int8)
    cards = ms.SetOf(CARD)


class Table(ms.Table):
    total = ms.Count().per(ms.SEAT)
    lots = ms.Group(Lot).per(ms.SEAT, COLOUR)
    pile = ms.ListOf(CARD, 5, "pile_size", stored_as=np.int8).per(COLOUR)
    pile_size = ms.Count(stored_as=np.int8).per(COLOUR)


class Points:
    cards = ms.Count()


class Tally:
    taken = ms.Count().per(CARD)


class Rules(ms.Options):
    bonus = ms.Integer(2, 0, 9, help="Points for a pass.")


PASS = 4


def start(state, rules):
    state.table.seat = 0


def legal_moves(table, me, rules, legal):
    ms.allow_each(legal, 0, 31)


def apply(state, rules, move):
    table = state.table
    table.total[table.seat] = state.points[table.seat].cards = rules.bonus if move == PASS else move
    table.over = table.seat == rules.players - 1
    table.seat = (table.seat + 1) % rules.players


GAME = ms.Game(
    name="typed",
    title="Typed",
    players=[2, 3],
    state=ms.State[Table, None, None, Points, Tally],
    rules=Rules,
    kinds=[ms.MoveKind("take", lambda card: card, card=CARD), ms.MoveKind("pass", PASS)],
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=lambda state, rules, seat: state.table.total[seat],
)


def test_classes_give_the_bare_declarations():
    lot = ms.record(size=np.int8, cards=np.int64)
    assert GAME.table == ms.record(
        total=(int, 3), lots=(lot, 3, 2), pile=(np.int8, 2, 5), pile_size=(np.int8, 2)
    )
    assert (GAME.sources, GAME.tallies, GAME.moves) == (("cards",), {"taken": 4}, 5)
    assert list(GAME.options) == ["bonus"]
    assert [move.name for move in GAME.named_moves.values()][2:] == [
        "take(blue 1)",
        "take(joker)",
        "pass",
    ]


def test_a_leaf_says_where_its_numbers_lie():
    leaf = next(leaf for leaf in GAME.leaves("table") if leaf.name == "lots.size")
    table = allocate(GAME.state_layout["table"])
    table["lots"]["size"][2, 1] = 7
    assert leaf.axes == (ms.SEAT, COLOUR)
    assert bytes_of(table)[leaf.offset + np.dot(leaf.strides, (2, 1))] == 7


def test_a_copy_with_bare_records_has_guessed_fields_and_numbered_moves():
    copy = replace(GAME, table=ms.record(total=(np.int32, 3), flags=(bool, 4)), kinds=())
    *_, total, flags = copy.leaves("table")
    assert (total.axes, type(flags.field)) == ((ms.SEAT,), ms.YesNo)
    assert copy.named_moves[1].name == "move 1"


def test_a_typed_game_plays_with_typed_parameters_and_memory():
    class Params:
        card = ms.Integer(3, 0, 4, help="The move to make.")

    class Memory:
        moves = ms.Count().per(ms.SEAT)

    @ms.strategy(GAME, params=Params, memory=Memory)
    def fixed(view):
        return view.params.card + view.memory.moves[2]

    lineup = [fixed, (fixed, {"card": PASS})]
    result = ms.simulate(GAME, strategies=lineup, games=2, set="bonus=9")
    assert list(result.strategies["mean_score"]) == [3, 9]


class Untyped(ms.Table):
    score = 0


class Annotated(ms.Table):
    score: int


class Shadowing(ms.Table):
    seat = ms.Count()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"state": Table}, "state must be State"),
        ({"state": ms.State[Lot]}, "subclass of meeplesim's Table"),
        ({"state": ms.State[Untyped]}, "Untyped.score must be a field"),
        ({"state": ms.State[Annotated]}, "Annotated.score must be a field"),
        ({"state": ms.State[Shadowing], "table": ms.record()}, "has the field seat already"),
        ({"state": ms.State[Table, None, None, Lot]}, "points.cards must be a Count"),
        ({"kinds": [ms.MoveKind("a", 1), ms.MoveKind("b", 1)]}, "a and b are both move 1"),
    ],
)
def test_a_faulty_declaration_is_named(change, message):
    with pytest.raises(ms.InputError, match=message):
        replace(GAME, **change)
