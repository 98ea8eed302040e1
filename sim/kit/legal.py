"""Builds a game's `legal_moves` out of small functions, each of which encloses the next.

They pass on a *combination*: the arguments chosen so far, as one number. A test of a constant costs
nothing, because the compiler drops the branch that cannot be taken.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.kit.directory import whole
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.joining import arguments_of, attribute, call_each, call_nth, join
from meeplesim._src.sim.kit.moves import Move
from meeplesim._src.sim.kit.numbering import Argument, Numbering
from meeplesim._src.sim.kit.stocks import CHOICES_PER_WORD
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.bits import all_below, lowest, members, only_if
from meeplesim._src.sim.parts.boards import NextTo
from meeplesim._src.sim.parts.moves import Legal, allow, allow_each, count_allowed
from meeplesim._src.sim.parts.records import Array, Record

Choices = Callable[[Any, int, int], int]
"""From the view, the combination and a word: that word's bit set of an argument's values."""
Test = Callable[[Any, int], bool]
"""From the view and a combination."""
Lister = Callable[[Any, Legal, int], None]
"""From the view, the legal moves and a combination: allows the moves that follow from it."""


def _words(argument: Argument) -> int:
    return -(-argument.size // CHOICES_PER_WORD)


def _as_bit_sets(values: Any, words: int) -> Array:
    sets = np.zeros(words, np.int64)
    for value in values:
        sets[value // CHOICES_PER_WORD] |= 1 << value % CHOICES_PER_WORD
    return sets


def _any_seat(view: Any, combination: int, word: int) -> int:
    return all_below(view.players)


def _cards_in(name: str, is_one_of_a_row: bool) -> Choices:
    def choices(view: Any, combination: int, word: int) -> int:
        if is_one_of_a_row:
            return whole(attribute(view, name)[view.seat]._cards_in(word))
        return whole(attribute(view, name)._cards_in(word))

    return choices


def _any_of(sets: Array) -> Choices:
    def choices(view: Any, combination: int, word: int) -> int:
        return whole(sets[word])

    return choices


def _neighbours_of(key: str, sets: Array) -> Choices:
    def choices(view: Any, combination: int, word: int) -> int:
        return whole(sets[arguments_of(view, key, (combination,))[0], word])

    return choices


def _passing(choices: Choices, test: Test, step: int) -> Choices:
    def passing(view: Any, combination: int, word: int) -> int:
        passed = 0
        for bit in members(choices(view, combination, word)):
            passed |= only_if(bit, test(view, combination + (word * CHOICES_PER_WORD + bit) * step))
        return passed

    return passing


def _when(move: Move[...]) -> Test:
    when: Any = move.when
    key = f"when of {move.name}"

    def holds(view: Any, combination: int) -> bool:
        return bool(when(view, *arguments_of(view, key, (combination,))))

    return holds


def _has_any(choices: Choices, words: int) -> Test:
    def has_any(view: Any, combination: int) -> bool:
        for word in range(words):  # noqa: SIM110 (any() does not compile here)
            if choices(view, combination, word):
                return True
        return False

    return has_any


def _allowing_one(number: int) -> Lister:
    def allow_it(view: Any, legal: Legal, combination: int) -> None:
        allow(legal, number)

    return allow_it


def _allowing_each(choices: Choices, words: int, first: int, *, is_a_step: bool) -> Lister:
    def allow_choices(view: Any, legal: Legal, combination: int) -> None:
        start = first if is_a_step else first + combination
        for word in range(words):
            allow_each(legal, start + word * CHOICES_PER_WORD, choices(view, combination, word))

    return allow_choices


def _for_each(choices: Choices, words: int, step: int, inner: Lister) -> Lister:
    def go_through(view: Any, legal: Legal, combination: int) -> None:
        for word in range(words):
            for bit in members(choices(view, combination, word)):
                inner(view, legal, combination + (word * CHOICES_PER_WORD + bit) * step)

    return go_through


def _only_if(test: Test, inner: Lister) -> Lister:
    def if_it_holds(view: Any, legal: Legal, combination: int) -> None:
        if test(view, combination):
            inner(view, legal, combination)

    return if_it_holds


def _choices(inventory: Inventory, move: Move[...], argument: Argument) -> Choices:
    """`when` is tested as soon as the last argument that it takes is chosen."""
    domain = argument.domain
    choices: Choices
    if isinstance(domain, Pile):
        is_one_of_a_row = bool(domain.axes) and domain.seen_by == "everyone"
        choices = _cards_in(inventory.name_of(domain), is_one_of_a_row)
    elif isinstance(domain, NextTo):
        sets = np.array([_as_bit_sets(each, _words(argument)) for each in domain.board.adjacency])
        choices = _neighbours_of(f"{move.name} {domain.argument}", sets)
    elif domain == SEAT:
        choices = _any_seat
    else:
        values = domain if isinstance(domain, range) else range(argument.size)
        choices = _any_of(_as_bit_sets(values, _words(argument)))
    tested = [name for name in move.arguments if name in move.tested]
    if tested[-1:] == [argument.name]:
        return _passing(choices, _when(move), argument.step)
    return choices


def _listers(inventory: Inventory, numbering: Numbering, move: Move[...]) -> list[Lister]:
    """One for each of the move's decisions. They are built from the last argument backwards."""
    firsts = [each.first for each in numbering.decisions if each.move is move]
    listers = [] if move.arguments else [_allowing_one(firsts[0])]
    can_go_on = None
    for argument in reversed(numbering.arguments_of(move)):
        choices = _choices(inventory, move, argument)
        words = _words(argument)
        if move.in_steps:
            if can_go_on:
                choices = _passing(choices, can_go_on, argument.step)
            can_go_on = _has_any(choices, words)
            listers.insert(0, _allowing_each(choices, words, firsts.pop(), is_a_step=True))
        elif listers:
            listers = [_for_each(choices, words, argument.step, listers[0])]
        else:
            listers = [_allowing_each(choices, words, firsts[0], is_a_step=False)]
    if move.when and not move.tested:
        listers[0] = _only_if(_when(move), listers[0])
    return listers


def legal_moves_of(inventory: Inventory, numbering: Numbering, schema: str) -> Callable[..., None]:
    """Return `legal_moves`. It offers the moves of the current step, question or phase."""
    by_move = {move: _listers(inventory, numbering, move) for move in numbering.moves}
    listers = [each[0] for each in by_move.values()]
    step_listers = [step for move, steps in by_move.items() if move.in_steps for step in steps]
    has_steps = bool(step_listers)
    has_phases = bool(numbering.phases)
    has_questions = bool(numbering.asked)
    offers_all = not (has_phases or has_questions)
    turn = [each.moves for each in numbering.phases] or [numbering.on_turn]
    on_turn = np.array([-1 if offers_all else numbering.set_of(moves) for moves in turn])
    done = {name: numbering.first_done + place for place, name in enumerate(numbering.endings)}
    has_optional_phases = any(each.optional for each in numbering.phases)
    ends_phase = np.array([done[each.name] if each.optional else -1 for each in numbering.phases])
    ends_question = np.array([done.get(move.name, -1) for move in numbering.moves])

    def legal_moves(table: Record, me: Record, rules: Record, legal: Legal) -> None:
        view = join(table, me, rules, schema)
        if has_steps and me.kit._next_step:
            call_nth(step_listers, me.kit._next_step, (view, legal, me.kit._combination))
            return
        is_asked = has_questions and table.asked != 0
        offered = on_turn[table.phase if has_phases else 0]
        if has_questions and is_asked:
            offered = table.asked
        call_each(listers, offered, (view, legal, 0))
        if has_questions and is_asked:
            if table.kit._may_stop or not count_allowed(legal):
                allow(legal, ends_question[lowest(table.asked)])
        elif has_optional_phases and ends_phase[table.phase] >= 0:
            allow(legal, ends_phase[table.phase])

    return legal_moves
