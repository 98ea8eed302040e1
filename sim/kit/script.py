"""Writes the functions that every game has, as Python that calls a kit's own."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from textwrap import indent
from typing import Any

from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.joining import join
from meeplesim._src.sim.kit.memory import whole
from meeplesim._src.sim.kit.moves import Move, axis_of
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.move_kinds import MoveKind
from meeplesim._src.sim.parts.moves import Legal, allow_each, count_allowed, random_allowed
from meeplesim._src.sim.parts.records import clear

_KIT = "kit = join(state.table, state, rules, STATE)"

_CHOOSING = """\
state.private[seat].kit.own_choice, has_chosen[seat] = move + 1, True
kit.seat = first = kit.next_seat(seat)
if not has_chosen[first]:
    return
kit.turns += 1
for step in range(kit.players):
    seat = (first + step) % kit.players
    move = state.private[seat].kit.own_choice - 1
    state.private[seat].kit.own_choice, has_chosen[seat] = 0, False
    state.hidden.kit.acting = seat + 1
    if move >= 0:
{dispatch}
state.hidden.kit.acting = 0
{after}
if kit.out[kit.seat]:
    kit.seat = kit.next_seat(kit.seat)"""

_IMAGINED_CHOICES = """\
to_move, scratch = kit.seat, state.hidden.kit
for other in range(kit.players):
    if other != seat and state.table.kit.has_chosen[other]:
        kit.seat, scratch.own_rng.position = other, derive(state.key, 1 << 40 | other)
        legal_moves(state.table, state.private[other], rules, scratch.legal_now)
        for move in range(FIRST_TOGETHER):
            scratch.legal_now.words[move >> 6] &= ~(1 << (move & 63))
        if count_allowed(scratch.legal_now):
            choice = random_allowed(scratch.legal_now, scratch.own_rng)
            state.private[other].kit.own_choice = choice + 1
        clear(scratch.legal_now.words)
kit.seat, scratch.own_rng.position = to_move, 0"""

_LAST_ONES_STANDING = """\
for other in range(rules.players):
    if not state.table.eliminated[other]:
        theirs = standing(state, rules, other), tie_break(state, rules, other)
        if theirs > (standing(state, rules, seat), tie_break(state, rules, seat)):
            return False
return not state.table.eliminated[seat]"""


def allow_if(legal: Legal, move: int, is_allowed: int) -> None:
    legal.words[move // WORD_BITS] |= is_allowed << move % WORD_BITS


class Script:
    """`scope` holds the functions that it has defined, and all that they call."""

    def __init__(
        self, inventory: Inventory, moves: Sequence[Move[...]], seats: int, file: str
    ) -> None:
        self.inventory, self._seats, self._file = inventory, seats, file
        self.moves = sorted(moves, key=lambda move: move.together)
        # Of no user's module, so that a failure names the user's line; nor built in, so checked.
        self.scope: dict[str, Any] = {"__name__": "meeplesim"}
        helpers = (join, whole, allow_if, allow_each, count_allowed, random_allowed, derive, clear)
        self.scope |= {each.__name__: each for each in helpers}
        self.firsts = [0]
        for number, move in enumerate(self.moves):
            self.scope |= {f"rule{number}": move.rule, f"when{number}": move.when}
            self.firsts.append(self.firsts[-1] + prod(self._sizes(move)))
        self.scope["FIRST_TOGETHER"] = self.firsts[sum(not move.together for move in moves)]
        self.has_together = any(move.together for move in moves)

    def _define(self, name: str, arguments: str, *lines: str) -> Callable[..., Any]:
        body = indent("\n".join(line for line in lines if line) or "pass", "    ")
        exec(compile(f"def {name}({arguments}):\n{body}", self._file, "exec"), self.scope)
        function: Callable[..., Any] = self.scope[name]
        return function

    def _sizes(self, move: Move[...]) -> list[int]:
        return [axis_of(*argument).size(self._seats) for argument in move.arguments.items()]

    def _steps(self, move: Move[...]) -> list[int]:
        sizes = self._sizes(move)
        return [prod(sizes[place + 1 :]) for place in range(len(sizes))]

    def _numbered(self, number: int, names: Sequence[str]) -> str:
        steps = zip(names, self._steps(self.moves[number]), strict=True)
        return " + ".join([str(self.firsts[number]), *(f"{name} * {step}" for name, step in steps)])

    def kinds(self) -> Iterator[MoveKind]:
        for number, move in enumerate(self.moves):
            names = list(move.arguments)
            counted: Any = self.firsts[number]
            if names:
                body = f"return {self._numbered(number, names)}"
                counted = self._define(f"number{number}", ", ".join(names), body)
            axes = {name: axis_of(name, domain) for name, domain in move.arguments.items()}
            yield MoveKind(move.name, counted, **axes)

    def _choices(self, domain: Any) -> str:
        if isinstance(domain, Pile):
            is_one_of_many = domain.axes and domain.seen_by == "everyone"
            return f"view.{self.inventory.name_of(domain)}" + "[view.seat]" * bool(is_one_of_many)
        if isinstance(domain, Axis):
            return "range(view.players)" if domain == SEAT else f"range({len(domain.labels)})"
        return repr(domain)

    def _allowing(self, number: int, move: Move[...]) -> str:
        names = {name: f"a{place}" for place, name in enumerate(move.arguments)}
        lines = [f"for {names[n]} in {self._choices(d)}:" for n, d in move.arguments.items()]
        numbered, is_allowed = self._numbered(number, list(names.values())), "1"
        if move.when is not None:
            last_needed = max((list(names).index(name) + 1 for name in move.asked), default=0)
            test = f"when{number}({', '.join(['view', *(names[name] for name in move.asked)])})"
            if last_needed < len(names):
                lines.insert(last_needed, f"if {test}:")
            else:  # without a branch, which the processor could not predict
                is_allowed = f"1 if {test} else 0"
        first = self.firsts[number]
        is_few = self.firsts[number + 1] - first < WORD_BITS  # so that they gather in a register
        lines.append(
            f"bits |= ({is_allowed}) << ({numbered} - {first})"
            if is_few
            else f"allow_if(legal, {numbered}, {is_allowed})"
        )
        loops = "\n".join("    " * depth + line for depth, line in enumerate(lines))
        return f"bits = 0\n{loops}\nallow_each(legal, {first}, bits)" if is_few else loops

    def legal_moves(self) -> Callable[..., Any]:
        blocks = [self._allowing(number, move) for number, move in enumerate(self.moves)]
        view = "view = join(table, me, rules, VIEW)"
        return self._define("legal_moves", "table, me, rules, legal", view, *blocks)

    def _dispatch(self, together: bool) -> str:
        lines = []
        for number, move in enumerate(self.moves):
            if move.together == together:
                parts = zip(self._steps(move), self._sizes(move), strict=True)
                own = [f"(move - {self.firsts[number]}) // {step} % {size}" for step, size in parts]
                lines.append(f"elif move < {self.firsts[number + 1]}:")
                lines.append(f"    rule{number}({', '.join(['kit', 'seat', *own])})")
        return "\n".join(lines).removeprefix("el") or "pass"

    def _settling(self) -> str:
        return (
            "".join(f"kit._{holder}.end_move()\n" for holder in self.inventory.stocks)
            + "kit._scores.publish()\n" * bool(self.inventory.points)
            + "if not kit.over and 0 <= kit.seat < kit.players and kit.out[kit.seat]:\n"
            + "    raise ValueError('a seat that is out is to move; end the turn or the game')"
        )

    def start(self, set_up: Callable[..., None] | None) -> Callable[..., Any]:
        self.scope["set_up"] = set_up
        laying = [f"kit._{holder}.lay_out()" for holder in self.inventory.stocks]
        lines = ["state.table.kit.players = rules.players", _KIT, *laying]
        own = "set_up(kit)" if set_up else ""
        return self._define("start", "state, rules", *lines, own, self._settling())

    def apply(self, after_reveal: Callable[..., None] | None) -> Callable[..., Any]:
        self.scope["after_reveal"] = after_reveal
        lines = [self._dispatch(together=False)]
        if self.has_together:
            dispatch = indent(self._dispatch(together=True), " " * 8)
            after = "after_reveal(kit)" if after_reveal else ""
            lines = [
                "has_chosen = state.table.kit.has_chosen",
                "if move >= FIRST_TOGETHER:",
                indent(_CHOOSING.format(dispatch=dispatch, after=after), "    "),
                "else:",
                "    for other in range(kit.players):",
                "        if has_chosen[other]:",
                "            raise ValueError('while seats choose together, a move of one seat "
                "alone is legal; bar it with when=')",
                indent(lines[0], "    "),
            ]
        lines = [_KIT, "seat = whole(kit.seat)", *lines, self._settling()]
        return self._define("apply", "state, rules, move", *lines)

    def sample(self) -> Callable[..., Any]:
        lines = [_KIT, *(f"kit._{holder}.imagine(seat)" for holder in self.inventory.stocks)]
        lines += [_IMAGINED_CHOICES * self.has_together]
        lines += ["kit._scores.publish()" * bool(self.inventory.points)]
        return self._define("sample", "state, rules, seat", *lines)

    def about_a_seat(self, name: str, own: Callable[..., Any] | None) -> Callable[..., Any]:
        """`standing`, `tie_break` or `won`."""
        self.scope[f"own_{name}"] = own
        usual = {
            "standing": "return state.table.standing[seat]"
            if self.inventory.points
            else "return 0",
            "tie_break": "return 0",
            "won": _LAST_ONES_STANDING,
        }
        body = f"{_KIT}\nreturn own_{name}(kit, seat)" if own else usual[name]
        return self._define(name, "state, rules, seat", body)
