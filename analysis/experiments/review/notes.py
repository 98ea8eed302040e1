"""The names of a review's studies, and the notes that it stores beside them."""

from dataclasses import dataclass

SEATS, SKILL, MOVES, ASSUMPTIONS = "Seats", "Skill", "Moves", "Assumptions"
OPTIONS_SCREENED, OPTIONS = "Options screened", "Options"

PLAYER_FILE = "player.npz"
TRAINED = f"learned:file={PLAYER_FILE}"


@dataclass(frozen=True)
class ReviewNotes:
    players: int
    """The player count of every study except the one on the seats."""
    usual_player: str
    """The game's default strategy, which a suggested command need not name."""
    folder: str | None
    """Where the trained player is kept."""
    budget: int = 0
    """The games that were planned in all, as `--budget` counts them."""
