"""Reports a failed game: what went wrong, the position, and the command that replays it."""

from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.play.failures import GameError

_MOST_MOVES_LISTED = 24


def failure_report(error: GameError, request: Request | None) -> str:
    """Describe the failure. The replay command is left out if there is no request."""
    from meeplesim._src.analysis.output.pictures import picture_as_text  # which loads rich

    labels = error.replay_arguments["strategies"]
    names = [f"Seat {seat} ({label})" for seat, label in enumerate(labels, start=1)]
    moves = error.legal_moves[:_MOST_MOVES_LISTED]
    if len(moves) < len(error.legal_moves):
        moves.append(f"and {len(error.legal_moves) - len(moves)} more")
    lines = [
        f"{error}\n\nThe position:",
        picture_as_text(error.position, names),
        f"The legal moves: {', '.join(moves) or 'none'}",
    ]
    if request is not None:
        again = error.replay_arguments | {"load": request.files, "plain": request.plain}
        command = request.marked(command_line("replay", again, ["game"]))
        lines.append(f"\nTo see that game: {command}")
    return "\n".join(lines)
