"""One position of a game: reading it, its chances, and where a game was won."""
