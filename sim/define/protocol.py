"""What a game provides, as placeholders.

The play loop, search and the checks are written once against these names. When one of them is
compiled for a game, that game's own functions take the placeholders' places.

`state` holds `table` (public), `private[seat]`, `hidden`, `points[seat]`, `tally[seat]` and
`key`, from which the game derives its shuffles. Before `start` it is all zero, but for `key` and
any `table.role`.
"""

from meeplesim._src.sim.compiler.pointers import call_compiled
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.records import Record


def start(state: Record, rules: Record) -> None:
    """Set the game up, as far as its first decision."""
    raise NotImplementedError


def legal_moves(table: Record, me: Record, rules: Record, legal: Record) -> None:
    """Call `allow` for each move that `table.seat`, who knows `me`, may make."""
    raise NotImplementedError


def apply(state: Record, rules: Record, move: int) -> None:
    """Make a legal move, and carry on to the next decision or to the end."""
    raise NotImplementedError


def standing(state: Record, rules: Record, seat: int) -> int:
    """The seat's score if the game ended now; once it is over, its final score."""
    raise NotImplementedError


def tie_break(state: Record, rules: Record, seat: int) -> int:
    """Among equal scores, the highest of these wins."""
    raise NotImplementedError


def won(state: Record, rules: Record, seat: int) -> bool:
    """Whether the seat has won the game, which is over. Optional: else the standings decide."""
    raise NotImplementedError


def sample(state: Record, rules: Record, seat: int) -> None:
    """Invent all that the seat cannot see, in a way that fits all that it can.

    `table` and `private[seat]` are filled in, `key` is fresh, and the rest is zero.
    """
    raise NotImplementedError


def allies(rules: Record, seat: int) -> int:
    """The bit set of the seat's side. This and the next four follow from the declaration."""
    raise NotImplementedError


def winners(state: Record, rules: Record) -> int:
    raise NotImplementedError


def cast_roles(state: Record, rules: Record, key: int, deal: int) -> None:
    raise NotImplementedError


def role(state: Record, seat: int) -> int:
    raise NotImplementedError


def follow_checkpoints(checkpoints: Record, state: Record, rules: Record, mover: int) -> None:
    raise NotImplementedError


def rules_in_force(rules: Record) -> Record:
    """The same rules. A loop that is compiled for one set of rules returns constants instead."""
    return rules


def ask(player: Record, table: Record, me: Record, rules: Record, legal: Record) -> int:
    """The move that a player wants to make, legal or not. This one works as it is; a loop that is
    compiled for a single strategy puts a direct call in its place."""
    return call_compiled(player.entry, (table, me, rules, legal, player.rng, player.kit))


def choose(view: View) -> int:
    """A strategy's move. This one placeholder belongs to the strategy, not to the game."""
    raise NotImplementedError
