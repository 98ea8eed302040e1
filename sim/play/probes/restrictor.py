"""The probe that counts kinds of move, or holds a seat back from one, or to it."""

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at, copy_bytes
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.parts.bits import WORD_BITS, members, only, size_of
from meeplesim._src.sim.parts.chance import random_below
from meeplesim._src.sim.parts.moves import NO_MOVE, View, allowed, count_allowed, random_move
from meeplesim._src.sim.parts.records import Layout, Record, copy_into, record
from meeplesim._src.sim.play.probes.desk import (
    PARAMS,
    desk_of,
    game_in_chunk,
    post_of,
    put_to,
    read,
)
from meeplesim._src.sim.play.probes.kinds import MOST_CONDITIONS

CENSUS = ("offered", "taken", "no_choice")
OFFERED, TAKEN, NO_CHOICE = range(len(CENSUS))
INTERVENTIONS = ("replaced", "by_stand_in", "stood", "lifted")
REPLACED, BY_STAND_IN, STOOD, LIFTED = range(len(INTERVENTIONS))
FREE, BARRED, ALWAYS = range(3)
MOST_REPLACED = 2000
"""In one game. After that the seat plays freely, for the game might otherwise never end."""

CONDITION = record(gauge=int, low=int, high=int)
KIND = record(moves=int, condition_count=int, conditions=(CONDITION, MOST_CONDITIONS))
"""`moves` is the address of a bit set."""
MOST_SURVEYED = 50_000
SURVEY = record(gauge=int, count=int, values=(int, MOST_SURVEYED))
"""What a gauge reads for a kind's moves when they are offered."""
TASK = record(
    rule=int,
    kind=int,  # the one that the rule is about
    kinds=int,
    kind_count=int,
    families=int,  # the address of the game's own kind of each move, as a number
    counts=int,  # the address of [count, kind, seat, game]
    games=int,
    private=int,  # the address of the seats' private records
    private_size=int,
    dealt=int,  # the address of [game, seat, byte], for copies of them; 0 for none
    surveys=int,  # the address of one for each kind; 0 for none
    game=int,  # the latest, plus 1
    awaits_deal=bool,
)


def _memory(game: Game) -> Layout:
    words = record(words=game.legal_layout["words"])
    return record(has_begun=bool, of_kind=words, legal=words)


def _find_moves(view: View, desk: Record, task: Record, number: int) -> int:
    """Note the legal moves that are of a kind, and say how many they are."""
    kind, words = array_at(task.kinds, task.kind_count, KIND)[number], len(view.legal.words)
    count = 0
    for word in range(words):
        moves = view.legal.words[word] & array_at(kind.moves, words, np.int64)[word]
        for index in range(kind.condition_count):
            condition = kind.conditions[index]
            for member in members(moves):
                value = read(view, desk, condition.gauge, word * WORD_BITS + member)
                moves ^= only(member) * ((value < condition.low) | (value > condition.high))
        view.memory.of_kind.words[word] = moves
        count += size_of(moves)
    return count


def _add(view: View, desk: Record, task: Record, count: int, kind: int, amount: int) -> int:
    """Add to one of this seat's counts in this game, and return it."""
    row = (count * task.kind_count + kind) * view.rules.players + view.table.seat
    counter = array_at(task.counts + 4 * (row * task.games + game_in_chunk(desk)), 1, np.int32)
    counter[0] += amount
    total: int = counter[0]
    return total


def _note_deal(view: View, desk: Record, task: Record) -> None:
    """The deal is what the seats hold at the first decision, or else what all get in one step.

    What seats come to know one by one follows from play, so its effect could not be read off.
    """
    game, size, seats = game_in_chunk(desk), task.private_size, view.rules.players
    is_first = task.game != game + 1
    if not (is_first | task.awaits_deal):
        return
    private, holders = array_at(task.private, size * seats, np.uint8), 0
    for seat in range(seats):
        anything = 0
        for byte in range(size):
            anything |= private[seat * size + byte]
        holders += anything != 0
    if is_first | (holders == seats):
        copy_bytes(task.dealt + game * size * seats, task.private, size * seats)
    task.game, task.awaits_deal = game + 1, holders == 0


def _survey(view: View, desk: Record, survey: Record) -> None:
    for word in range(len(view.legal.words)):
        for member in members(view.memory.of_kind.words[word]):
            if survey.count < MOST_SURVEYED:
                move = word * WORD_BITS + member
                survey.values[survey.count] = read(view, desk, survey.gauge, move)
                survey.count += 1


def _counted_move(view: View, post: Record, desk: Record, task: Record) -> int:
    if task.dealt:
        _note_deal(view, desk, task)
    move, choices = put_to(post.player, view), count_allowed(view.legal)
    for kind in range(task.kind_count):
        offered = _find_moves(view, desk, task, kind)
        if offered:
            _add(view, desk, task, OFFERED, kind, 1)
            _add(view, desk, task, TAKEN, kind, allowed(view.memory.of_kind, move))
            _add(view, desk, task, NO_CHOICE, kind, offered == choices)
            if task.surveys:
                _survey(view, desk, array_at(task.surveys, task.kind_count, SURVEY)[kind])
    return move


def _attempt(player: Record, view: View) -> int:
    """A strategy may count on moves that the rules would always allow, and fail without them."""
    try:
        return put_to(player, view)
    except Exception:
        return NO_MOVE


def _random_move_like(view: View, desk: Record, task: Record, wanted: int) -> int:
    """One of the same kind, if any is legal: who wanted to play a card plays another."""
    families, alike, seen = array_at(task.families, desk.moves, np.int64), NO_MOVE, 0
    for word in range(len(view.legal.words)):
        for member in members(view.legal.words[word]):
            move = word * WORD_BITS + member
            if families[move] == families[wanted]:
                seen += 1
                alike = move if random_below(view.rng, seen) == 0 else alike
    return alike if seen else random_move(view)


def _substitute(view: View, post: Record, desk: Record, task: Record, wanted: int) -> int:
    """With only the permitted moves legal: its own choice, the stand-in's, or a random one."""
    legal, of_kind = view.legal, view.memory.of_kind
    copy_into(view.memory.legal.words, legal.words)
    for word in range(len(legal.words)):
        legal.words[word] &= of_kind.words[word] if task.rule == ALWAYS else ~of_kind.words[word]
    move = _attempt(post.player, view)
    if not allowed(legal, move):
        has_choice = count_allowed(legal) > 1
        _add(view, desk, task, BY_STAND_IN, task.kind, has_choice)
        if has_choice & (post.stand_in.entry != 0):
            move = _attempt(post.stand_in, view)
        if not allowed(legal, move):
            move = _random_move_like(view, desk, task, wanted)
    copy_into(legal.words, view.memory.legal.words)
    return move


def _restricted_move(view: View, post: Record, desk: Record, task: Record) -> int:
    """It first chooses freely, so the game goes just as the free one did until the rule bites."""
    player, offered = post.player, _find_moves(view, desk, task, task.kind)
    has_choice = 0 < offered < count_allowed(view.legal)
    if has_choice:
        copy_bytes(post.spare_kit, player.kit, player.kit_size)
    move = put_to(player, view)
    if not has_choice:
        _add(view, desk, task, STOOD, task.kind, offered > 0)
        return move
    complies = allowed(view.memory.of_kind, move) == (task.rule == ALWAYS)
    if complies | (not allowed(view.legal, move)):
        return move
    if _add(view, desk, task, REPLACED, task.kind, 0) == MOST_REPLACED:
        _add(view, desk, task, LIFTED, task.kind, 1)
        return move
    _add(view, desk, task, REPLACED, task.kind, 1)
    # It forgets that choice. Its stream runs on, or a random second choice would lean on the first.
    copy_bytes(player.kit, post.spare_kit, player.kit_size)
    return _substitute(view, post, desk, task, move)


@strategy(params=PARAMS, memory=_memory)
def restrictor(view: View) -> int:
    """Makes the move of the strategy behind it, as far as the task's rule permits."""
    post = post_of(view)
    desk, task = desk_of(post), array_at(post.task, 1, TASK)[0]
    if task.rule == FREE:
        return _counted_move(view, post, desk, task)
    return _restricted_move(view, post, desk, task)
