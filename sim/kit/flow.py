"""Builds a game's `start` and `apply`: they make a move, and carry on to the next decision.

These functions enclose the designer's. A test of a constant costs nothing, because the compiler
drops the branch that cannot be taken.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from meeplesim._src.sim.kit import agenda, piles, secrets
from meeplesim._src.sim.kit.agenda import ABOUT, GIVEN, LEFT, MAY_STOP, WHAT, WHO
from meeplesim._src.sim.kit.directory import whole
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.joining import arguments_of, call_nth, join, numbers_in
from meeplesim._src.sim.kit.numbering import Decision, Numbering
from meeplesim._src.sim.kit.schema import BEGINNING, ENDED, ENDING, UNDER_WAY
from meeplesim._src.sim.kit.stocks import CARRIED_ON, REVEALED, report
from meeplesim._src.sim.parts.records import Record

Function = Callable[..., Any]
_MOST_STEPS = 1_000_000
_ENDLESS = "the phases, or the functions given to state.then, go on without end and ask for no move"
_SEAT_IS_OUT = "a seat that is out is to move; end the turn or the game"
_NOT_TOGETHER = "while seats choose together, a move of one seat alone is legal; bar it with when="


def _no_hook(kit: Any, seat: int) -> None:
    return


def _nothing(kit: Any) -> None:
    return


def _making(decision: Decision) -> Function:
    """Makes the move, if it is given the combination of its arguments."""
    rule = decision.move.rule
    key = f"rule of {decision.move.name}"

    def make(kit: Any, seat: int, combination: int) -> None:
        rule(kit, seat, *arguments_of(kit, key, (combination,)))

    return make


def _calling(function: Function) -> Function:
    key = f"call of {function.__name__}"

    def call(kit: Any, numbers: tuple[int, int, int]) -> None:
        function(kit, *arguments_of(kit, key, numbers))

    return call


def _as_hook(function: Function | None) -> Function:
    """Whatever it returns is dropped, so that the hooks of all phases are alike."""
    if function is None:
        return _no_hook

    def hook(kit: Any, seat: int) -> None:
        function(kit, seat)

    return hook


def _never(kit: Any, seat: int) -> bool:
    return False


def _as_test(function: Function | None) -> Function:
    if function is None:
        return _never

    def test(kit: Any, seat: int) -> bool:
        return bool(function(kit, seat))

    return test


def forget_steps(me: Record) -> None:
    """No move is half chosen."""
    me.kit._next_step = 0
    me.kit._combination = 0
    chosen = numbers_in(me.chosen)
    for place in range(len(chosen)):
        chosen[place] = -1


def _follow_agenda(calls: list[Function]) -> Function:
    has_calls = bool(calls)

    def follow_agenda(table: Record, kit: Any) -> bool:
        """Deal with the top entry. Returns whether a seat must answer it first."""
        entry = kit._agenda.entries[kit._agenda.depth - 1]
        what = entry[WHAT]
        if has_calls and what < 0:
            report((CARRIED_ON,))
            numbers = (entry[1], entry[2], entry[3])
            agenda.pop(kit._agenda)
            call_nth(calls, -1 - what, (kit, numbers))
            agenda.end_rule(kit._agenda)
            return False
        table.answers = entry[GIVEN]
        if not entry[LEFT] or kit.out[entry[WHO]]:
            agenda.pop(kit._agenda)
            return False
        table.seat = entry[WHO]
        table.asked = what
        table.answers_left = entry[LEFT]
        table.about = entry[ABOUT]
        table.kit._may_stop = entry[MAY_STOP] != 0
        return True

    return follow_agenda


def _follow_phases(numbering: Numbering) -> Function:
    phases = numbering.phases
    starts = [_as_hook(each.start) for each in phases]
    untils = [_as_test(each.until) for each in phases]
    ends = [_as_hook(each.end) for each in phases]
    has_starts = any(each.start for each in phases)
    has_untils = any(each.until for each in phases)
    has_ends = any(each.end for each in phases)
    has_end = np.array([each.end is not None for each in phases], np.uint8)
    count = len(phases)

    def follow_phases(table: Record, kit: Any) -> bool:
        """Take the current phase one stage further. Returns whether the seat must move first."""
        phase = whole(table.phase)
        seat = whole(table.seat)
        if not 0 <= phase < count:
            raise ValueError("state.phase is none of the game's phases")
        if table._stage >= ENDING:
            if has_ends and table._stage == ENDING and has_end[phase]:
                table._stage = ENDED
                report((CARRIED_ON,))
                call_nth(ends, phase, (kit, seat))
                return False
            if phase + 1 == count or kit.out[seat]:
                kit.end_turn()
                return False
            phase += 1
            kit.phase = phase
        if table._stage == BEGINNING:
            table._stage = UNDER_WAY
            if has_starts:
                report((CARRIED_ON,))
                call_nth(starts, phase, (kit, seat))
                return False
        elif kit.out[seat]:
            table._stage = ENDING
        if has_untils and table._stage == UNDER_WAY and call_nth(untils, phase, (kit, seat)):
            table._stage = ENDING
        return bool(table._stage == UNDER_WAY)

    return follow_phases


def _carrying_on(inventory: Inventory, numbering: Numbering) -> Function:
    has_agenda = numbering.has_agenda
    has_phases = bool(numbering.phases)
    has_points = bool(inventory.points)
    has_secrets = inventory.has_secrets
    is_directed = has_agenda or has_phases
    follow_agenda = _follow_agenda([_calling(each) for each in numbering.later])
    follow_phases = _follow_phases(numbering)

    def find_decision(table: Record, kit: Any) -> None:
        for _ in range(_MOST_STEPS):
            if has_agenda:
                agenda.end_rule(kit._agenda)
                table.seat = table.active
                table.asked = 0
                table.answers_left = 0
                table.about = 0
                table.kit._may_stop = False
            if table.over:
                return
            if has_agenda and kit._agenda.depth:
                if follow_agenda(table, kit):
                    return
            elif not 0 <= table.seat < kit.players:
                return
            elif kit.out[table.seat] and (not has_phases or table._stage == BEGINNING):
                if not kit.seats_in():
                    raise ValueError(_SEAT_IS_OUT)
                kit.seat = kit.next_seat(table.seat)
            elif not has_phases or follow_phases(table, kit):
                return
        raise RuntimeError(_ENDLESS)

    def carry_on(state: Record, kit: Any) -> None:
        if is_directed:
            find_decision(state.table, kit)
        elif not kit.over and 0 <= kit.seat < kit.players and kit.out[kit.seat]:
            raise ValueError(_SEAT_IS_OUT)
        piles.end_move(kit._stocks)
        if has_secrets and state.hidden.kit._is_imagined:
            secrets.keep_in_range(kit._secrets)
        if has_points:
            kit._scores.publish()

    return carry_on


def start_of(
    inventory: Inventory, numbering: Numbering, schema: str, set_up: Function | None
) -> Function:
    """Return `start`. It lays the cards out, and then runs the designer's set-up."""
    own = set_up or _nothing
    has_steps = bool(numbering.steps)
    carry_on = _carrying_on(inventory, numbering)

    def start(state: Record, rules: Record) -> None:
        state.table.kit.players = rules.players
        state.table.kit._observers = 0 if rules._is_knowledge_unread else rules.players
        kit = join(state.table, state, rules, schema)
        piles.set_out(kit._stocks, numbers_in(rules))
        if has_steps:
            for seat in range(rules.players):
                forget_steps(state.private[seat])
        own(kit)
        carry_on(state, kit)

    return start


def _noting_progress(numbering: Numbering) -> Function:
    has_agenda = numbering.has_agenda
    has_phases = bool(numbering.phases)
    repeats = np.array([each.until is not None for each in numbering.phases], np.uint8)

    def note_progress(table: Record, kit: Any, is_done: bool) -> None:
        """Count a move towards its question or phase. The rule may then overrule this."""
        if has_agenda and table.asked:
            entry = kit._agenda.entries[kit._agenda.depth - 1]
            if is_done:
                entry[LEFT] = 0
            else:
                entry[LEFT] -= 1
                entry[GIVEN] += 1
            table.answers = entry[GIVEN]
            table.answers_left = entry[LEFT]
        elif has_phases and (is_done or not repeats[table.phase]):
            table._stage = ENDING

    return note_progress


def _choosing_together(numbering: Numbering, make: Function, after: Function | None) -> Function:
    has_agenda = numbering.has_agenda
    has_phases = bool(numbering.phases)
    after_reveal = after or _nothing
    later = numbering.later.index(after) if after and has_agenda else -1
    waits = later >= 0
    note_progress = _noting_progress(numbering)

    def choose(state: Record, kit: Any, move: int) -> bool:
        """Note one seat's choice. Once all have chosen, make the moves and return True."""
        table = state.table
        has_chosen = table.kit.has_chosen
        state.private[table.seat].kit.own_choice = move + 1
        has_chosen[table.seat] = True
        first = kit.next_seat(table.seat)
        table.seat = first
        if not has_chosen[first]:
            return False
        if has_phases:
            note_progress(table, kit, False)
        else:
            table.turns += 1
        for step in range(kit.players):
            seat = (first + step) % kit.players
            chosen = state.private[seat].kit.own_choice - 1
            state.private[seat].kit.own_choice = 0
            has_chosen[seat] = False
            state.hidden.kit.acting = seat + 1
            if chosen >= 0:
                report((REVEALED, seat, chosen))
                make(kit, seat, chosen, 0)
        state.hidden.kit.acting = 0
        if has_agenda:
            agenda.accept_changes(kit._agenda)
        if waits:
            kit._agenda.add_call(later, 0, 0, 0)
        else:
            after_reveal(kit)
        if not has_agenda and kit.out[kit.seat]:
            kit.seat = kit.next_seat(kit.seat)
        return True

    return choose


def apply_of(
    inventory: Inventory, numbering: Numbering, schema: str, after_reveal: Function | None
) -> Function:
    """Return `apply`. It makes a move or notes a part of one, and then finds the next decision."""
    decisions = numbering.decisions
    decision_of = np.repeat(np.arange(len(decisions)), [each.count for each in decisions])
    decision_of = decision_of.astype(np.int16)
    firsts = np.array([each.first for each in decisions])
    makers = [_making(each) for each in decisions]

    def make(kit: Any, seat: int, move: int, earlier: int) -> None:
        decision = decision_of[move]
        call_nth(makers, decision, (kit, seat, earlier + move - firsts[decision]))

    steps = numbering.steps
    unfinished = [each for each in steps if not each.is_last]
    # For each decision that leaves a move half chosen: its field in `chosen`, its argument's step,
    # and the step that comes next.
    plans = np.full((len(decisions), 3), -1)
    for place, each in enumerate(unfinished):
        plans[decisions.index(each)] = place, each.arguments[0].step, steps.index(each) + 1

    def take_step(me: Record, move: int) -> bool:
        """Note an argument that is not the move's last, and return whether this was one."""
        decision = decision_of[move]
        if plans[decision, 0] < 0:
            return False
        value = move - firsts[decision]
        numbers_in(me.chosen)[plans[decision, 0]] = value
        me.kit._combination += value * plans[decision, 1]
        me.kit._next_step = plans[decision, 2]
        return True

    has_steps = bool(steps)
    has_secrets = inventory.has_secrets
    has_together = numbering.has_together
    has_done = bool(numbering.endings)
    is_directed = numbering.has_agenda or bool(numbering.phases)
    first_together = numbering.first_together
    first_done = numbering.first_done
    choose_together = _choosing_together(numbering, make, after_reveal)
    note_progress = _noting_progress(numbering)
    carry_on = _carrying_on(inventory, numbering)

    def apply(state: Record, rules: Record, move: int) -> None:
        kit = join(state.table, state, rules, schema)
        seat = whole(kit.seat)
        if has_secrets:
            state.table.kit._decisions += 1
        if has_done and move >= first_done:
            note_progress(state.table, kit, True)
        elif has_together and move >= first_together:
            if not choose_together(state, kit, move):
                return
        else:
            if has_together:
                for other in range(kit.players):
                    if state.table.kit.has_chosen[other]:
                        raise ValueError(_NOT_TOGETHER)
            earlier = 0
            if has_steps:
                if take_step(state.private[seat], move):
                    return
                earlier = state.private[seat].kit._combination
                forget_steps(state.private[seat])
            if is_directed:
                note_progress(state.table, kit, False)
            make(kit, seat, move, earlier)
        carry_on(state, kit)

    return apply
