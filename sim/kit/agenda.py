"""The agenda: a stack of the questions and calls that the rules have left for later.

It is plain data on the table, so it is copied with the state, and a game can be searched, learned
or replayed from the middle of an effect. What a rule adds goes on top, in reading order.
"""

import numpy as np

from meeplesim._src.sim.kit.directory import (
    Handle,
    Indexed,
    array,
    compiled_once,
    fixed,
    number,
    whole,
)
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Array

MOST_PENDING = 32
MOST_NUMBERS = 3
"""That a call can take along."""
WHAT, WHO, LEFT, GIVEN, ABOUT, MAY_STOP, ENTRY_LENGTH = range(7)
"""The parts of a question, whose `WHAT` is the bit set of its moves. A call's `WHAT` is -1 less the
function's number, and its own numbers follow."""

_CHANGED_TOO_EARLY = (
    "a rule changed the game after state.ask or state.then, which wait until the rule has "
    "returned; make the change before asking, or in a function that you give to state.then"
)


class Agenda(Handle):
    entries: Indexed[Array] = array(np.int64, indexed=True)
    depth: int = number(np.int32)
    added: int = number(np.int32)
    """How many of the top entries the current rule has added."""
    checksum: int = number(np.int64)
    """Of the table, when the current rule added its first entry."""
    players: int = number(np.uint8)
    table: Array = array(np.int32)
    own_start: int = fixed()
    own_end: int = fixed()
    table_end: int = fixed()
    """These three are places in `table`. The agenda itself lies between the first two."""

    def add_question(self, moves: int, seat: int, count: int, may_stop: bool, about: int) -> None:
        if not 0 <= seat < self.players:
            raise ValueError("there is no such seat to ask")
        entry = self.entries[push(self, moves)]
        entry[WHO] = seat
        entry[LEFT] = max(count, 0)
        entry[ABOUT] = about
        entry[MAY_STOP] = whole(may_stop)

    def add_call(self, function: int, first: int, second: int, third: int) -> None:
        entry = self.entries[push(self, -1 - function)]
        entry[1] = first
        entry[2] = second
        entry[3] = third


def _table_checksum(agenda: Agenda) -> int:
    total = 0
    for place in range(agenda.table_end):
        if agenda.table[place] and not agenda.own_start <= place < agenda.own_end:
            total ^= derive(place, agenda.table[place])
    return total


@compiled_once
def push(agenda: Agenda, what: int) -> int:
    """Add an entry, and return its place."""
    if agenda.depth == MOST_PENDING:
        raise ValueError("more than 32 questions and calls of state.ask and state.then are waiting")
    if not agenda.added:
        agenda.checksum = _table_checksum(agenda)
    agenda.entries[agenda.depth][WHAT] = what
    agenda.added += 1
    agenda.depth += 1
    return agenda.depth - 1


def pop(agenda: Agenda) -> None:
    agenda.depth -= 1
    for part in range(ENTRY_LENGTH):
        agenda.entries[agenda.depth][part] = 0


def end_rule(agenda: Agenda) -> None:
    """A rule has returned. What it has added is turned round, so that the first comes on top."""
    if agenda.added:
        close(agenda)


@compiled_once
def close(agenda: Agenda) -> int:
    if agenda.checksum != _table_checksum(agenda):
        raise ValueError(_CHANGED_TOO_EARLY)
    for step in range(agenda.added // 2):
        lower = agenda.entries[agenda.depth - agenda.added + step]
        upper = agenda.entries[agenda.depth - 1 - step]
        for part in range(ENTRY_LENGTH):
            lower[part], upper[part] = upper[part], lower[part]
    agenda.added = 0
    agenda.checksum = 0
    return 0


@compiled_once
def accept_changes(agenda: Agenda) -> int:
    """Go on with one rule after another, as if they were one that has changed nothing so far."""
    if agenda.added:
        agenda.checksum = _table_checksum(agenda)
    return 0
