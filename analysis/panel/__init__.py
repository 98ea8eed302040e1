"""A panel of players who stand for a game, and the challengers that test what they find."""
