"""The probe that counts kinds of move, or holds a seat back from one, or to it."""

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at, copy_bytes
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.move_rules.matching import (
    ask_about,
    find_moves,
    random_move_like,
    read,
    second_choice,
)
from meeplesim._src.sim.parts.bits import WORD_BITS, members
from meeplesim._src.sim.parts.moves import NO_MOVE, View, allowed, count_allowed
from meeplesim._src.sim.parts.records import Layout, Record, record
from meeplesim._src.sim.probes.probing import (
    PARAMS,
    game_in_chunk,
    matcher_of,
    probe_of,
    shared_of,
)

CENSUS = ("offered", "taken", "no_choice")
OFFERED, TAKEN, NO_CHOICE = range(len(CENSUS))
INTERVENTIONS = ("replaced", "by_stand_in", "stood", "lifted")
"""The tallies' names in stored runs. The second counts the moves that were chosen at random."""
REPLACED, AT_RANDOM, STOOD, LIFTED = range(len(INTERVENTIONS))
FREE, BARRED, ALWAYS = range(3)
MOST_REPLACED = 2000
"""In one game. After that the seat plays freely, for the game might otherwise never end."""

MOST_SURVEYED = 50_000
SURVEY = record(gauge=int, count=int, values=(int, MOST_SURVEYED))
"""What a gauge reads for a kind's moves when they are offered."""
TASK = record(
    rule=int,
    kind=int,  # the one that the rule is about
    kind_count=int,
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


def _add(view: View, shared: Record, task: Record, count: int, kind: int, amount: int) -> int:
    """Add to one of this seat's counts in this game, and return it."""
    row = (count * task.kind_count + kind) * view.rules.players + view.table.seat
    counter = array_at(task.counts + 4 * (row * task.games + game_in_chunk(shared)), 1, np.int32)
    counter[0] += amount
    total: int = counter[0]
    return total


def _note_deal(view: View, shared: Record, task: Record) -> None:
    """Copy the hands as dealt: at the first decision, or else when all seats get theirs at once.

    What seats receive one by one depends on play, so its effect could not be measured.
    """
    game = game_in_chunk(shared)
    size = task.private_size
    seats = view.rules.players
    is_first = task.game != game + 1
    if not (is_first | task.awaits_deal):
        return
    private = array_at(task.private, size * seats, np.uint8)
    holders = 0
    for seat in range(seats):
        anything = 0
        for byte in range(size):
            anything |= private[seat * size + byte]
        holders += anything != 0
    if is_first | (holders == seats):
        copy_bytes(task.dealt + game * size * seats, task.private, size * seats)
    task.game = game + 1
    task.awaits_deal = holders == 0


def _survey(view: View, shared: Record, survey: Record) -> None:
    for word in range(len(view.legal.words)):
        for member in members(view.memory.of_kind.words[word]):
            if survey.count < MOST_SURVEYED:
                move = word * WORD_BITS + member
                survey.values[survey.count] = read(view, matcher_of(shared), survey.gauge, move)
                survey.count += 1


def _counted_move(view: View, probe: Record, shared: Record, task: Record) -> int:
    if task.dealt:
        _note_deal(view, shared, task)
    move = ask_about(probe.player, view)
    choices = count_allowed(view.legal)
    for kind in range(task.kind_count):
        offered = find_moves(view, matcher_of(shared), kind, view.memory.of_kind)
        if offered:
            _add(view, shared, task, OFFERED, kind, 1)
            _add(view, shared, task, TAKEN, kind, allowed(view.memory.of_kind, move))
            _add(view, shared, task, NO_CHOICE, kind, offered == choices)
            if task.surveys:
                _survey(view, shared, array_at(task.surveys, task.kind_count, SURVEY)[kind])
    return move


def _substitute(view: View, probe: Record, shared: Record, task: Record, wanted: int) -> int:
    """Its own choice among the permitted moves, or a random one if it makes none of them."""
    permitted = view.memory.of_kind
    if task.rule == BARRED:
        for word in range(len(permitted.words)):
            permitted.words[word] = view.legal.words[word] & ~permitted.words[word]
    move = second_choice(view, probe.player, permitted, view.memory.legal)
    if move != NO_MOVE:
        return move
    _add(view, shared, task, AT_RANDOM, task.kind, 1)
    return random_move_like(view, matcher_of(shared), permitted, wanted)


def _restricted_move(view: View, probe: Record, shared: Record, task: Record) -> int:
    """Let the strategy choose freely, and replace its move only if that breaks the restriction."""
    player = probe.player
    offered = find_moves(view, matcher_of(shared), task.kind, view.memory.of_kind)
    has_choice = 0 < offered < count_allowed(view.legal)
    if has_choice:
        copy_bytes(probe.spare_kit, player.kit, player.kit_size)
    move = ask_about(player, view)
    if not has_choice:
        _add(view, shared, task, STOOD, task.kind, offered > 0)
        return move
    complies = allowed(view.memory.of_kind, move) == (task.rule == ALWAYS)
    if complies | (not allowed(view.legal, move)):
        return move
    if _add(view, shared, task, REPLACED, task.kind, 0) == MOST_REPLACED:
        _add(view, shared, task, LIFTED, task.kind, 1)
        return move
    _add(view, shared, task, REPLACED, task.kind, 1)
    # It forgets that choice. Its stream runs on, or a random second choice would lean on the first.
    copy_bytes(player.kit, probe.spare_kit, player.kit_size)
    return _substitute(view, probe, shared, task, move)


@strategy(params=PARAMS, memory=_memory)
def restrictor(view: View) -> int:
    """Makes the move of the strategy behind it, as far as the task's rule permits."""
    probe = probe_of(view)
    shared = shared_of(probe)
    task = array_at(probe.task, 1, TASK)[0]
    if task.rule == FREE:
        return _counted_move(view, probe, shared, task)
    return _restricted_move(view, probe, shared, task)
