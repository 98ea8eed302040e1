"""A failed game in full: what went wrong, the position, and the command that plays it again."""

from typing import Any

from analysis.request import IN_PYTHON, Request
from sim.commands import command_line
from sim.failures import GameError

_MOST_MOVES_LISTED = 24


def failure_report(error: GameError, request: Request) -> str:
    from analysis.watching.text import picture_as_text

    again: dict[str, Any] = dict(error.replay_arguments, load=request.files, plain=request.plain)
    names = [f"Seat {n} ({label or 'you'})" for n, label in enumerate(again["strategies"], 1)]
    moves = error.legal_moves[:_MOST_MOVES_LISTED]
    if len(moves) < len(error.legal_moves):
        moves.append(f"and {len(error.legal_moves) - len(moves)} more")
    lines = [
        f"{error}\n\nThe position:",
        picture_as_text(error.position, names),
        f"The legal moves: {', '.join(moves) or 'none'}",
    ]
    if all(again["strategies"]):
        command = command_line("replay", again, ["game"]) + IN_PYTHON * request.needs_python
        lines.append(f"\nTo see that game: {command}")
    return "\n".join(lines)
