"""Players that teach themselves: features, a small network, self-play, and the saved file."""
