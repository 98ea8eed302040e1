"""What a review keeps beside its studies, and their names."""

from dataclasses import dataclass

TRAINING, SEATS, SKILL, ROUTES = "Training", "Seats", "Skill", "Routes"
MOVES, OPTIONS, ASSUMPTIONS = "Moves", "Options", "Assumptions"
SEATS_AGAIN, MOVES_AGAIN, OPTIONS_AGAIN = "Seats again", "Moves again", "Options again"

PLAYER_FILE = "player.npz"
TRAINED = f"learned:file={PLAYER_FILE}"


@dataclass(frozen=True)
class ReviewNotes:
    players: int
    """The count at which all but the seats are studied."""
    usual_player: str
    """The one that needs no -s."""
    folder: str | None
    """Where the trained player is kept."""
