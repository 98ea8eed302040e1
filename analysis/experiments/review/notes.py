"""What a review keeps beside its studies, and their names."""

from dataclasses import dataclass

SEATS, SKILL, MOVES, ASSUMPTIONS = "Seats", "Skill", "Moves", "Assumptions"
OPTIONS_SCREENED, OPTIONS = "Options screened", "Options"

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
    budget: int = 0
    """The games that were planned in all, as `--budget` counts them."""
