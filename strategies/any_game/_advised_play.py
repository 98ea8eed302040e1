"""How a strategy that was made with `like` chooses its move."""

from meeplesim._src.sim.compiler.pointers import array_at, copy_bytes
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.move_rules.matching import (
    MATCHER,
    ask_about,
    drop_move,
    find_moves,
    random_move_like,
    second_choice,
)
from meeplesim._src.sim.parts.chance import derive, random_fraction
from meeplesim._src.sim.parts.moves import NO_MOVE, View, allowed, count_allowed
from meeplesim._src.sim.parts.records import Layout, Record, copy_into, record
from meeplesim._src.sim.play.players import PLAYER, reset

NOTES = record(random_moves=int)
"""It counts the decisions at which the base strategy had no second choice."""
PARAMS = record(
    base=PLAYER,
    spare_kit=int,  # the address of room for a copy of the base strategy's memory
    matcher=int,  # an address; its kinds are the `never` rules, and then the `prefer` rules
    notes=int,  # an address
    never_count=int,
    mistakes=float,
)


def memory(game: Game) -> Layout:
    moves = record(words=game.legal_layout["words"])
    return record(has_begun=bool, permitted=moves, preferred=moves, fitting=moves)


def _begin_game(view: View) -> None:
    """The base strategy gets the random stream that it would have had without advice."""
    key = view.rng.position
    reset(view.params.base, key)
    view.rng.position = derive(key, -3)
    view.memory.has_begun = True


def _find_permitted(view: View, matcher: Record) -> None:
    """The legal moves that no `never` rule fits, or all legal moves if that leaves none."""
    permitted = view.memory.permitted
    fitting = view.memory.fitting
    copy_into(permitted.words, view.legal.words)
    for rule in range(view.params.never_count):
        find_moves(view, matcher, rule, fitting)
        for word in range(len(permitted.words)):
            permitted.words[word] &= ~fitting.words[word]
    if count_allowed(permitted) == 0:
        copy_into(permitted.words, view.legal.words)


def _find_preferred(view: View, matcher: Record) -> None:
    """The permitted moves of the first `prefer` rule that has any, or else all permitted moves."""
    permitted = view.memory.permitted
    preferred = view.memory.preferred
    for rule in range(view.params.never_count, matcher.kind_count):
        if find_moves(view, matcher, rule, preferred):
            for word in range(len(preferred.words)):
                preferred.words[word] &= permitted.words[word]
            if count_allowed(preferred):
                return
    copy_into(preferred.words, permitted.words)


def _choose_again(view: View, matcher: Record, wanted: int) -> int:
    """The base strategy forgets the move that it wanted, and chooses among the preferred ones."""
    base = view.params.base
    preferred = view.memory.preferred
    copy_bytes(base.kit, view.params.spare_kit, base.kit_size)
    move = second_choice(view, base, preferred, view.memory.fitting)
    if move != NO_MOVE:
        return move
    array_at(view.params.notes, 1, NOTES)[0].random_moves += 1
    return random_move_like(view, matcher, preferred, wanted)


def advised_move(view: View) -> int:
    """Plays as another strategy does, but follows some rules, and may make mistakes."""
    if not view.memory.has_begun:
        _begin_game(view)
    base = view.params.base
    if count_allowed(view.legal) == 1:
        return ask_about(base, view)
    matcher = array_at(view.params.matcher, 1, MATCHER)[0]
    _find_permitted(view, matcher)
    copy_bytes(view.params.spare_kit, base.kit, base.kit_size)
    # It chooses freely first, so that it plays its usual game for as long as no rule objects.
    move = ask_about(base, view)
    if not allowed(view.legal, move):
        return move
    errs = random_fraction(view.rng) < view.params.mistakes
    for is_mistake in (False, True):
        if is_mistake:
            if not errs or count_allowed(view.memory.permitted) == 1:
                break
            drop_move(view.memory.permitted, move)
        _find_preferred(view, matcher)
        if not allowed(view.memory.preferred, move):
            move = _choose_again(view, matcher, move)
    # An illegal move stops the game, and then the function's error is raised.
    return NO_MOVE if matcher.asking else move
