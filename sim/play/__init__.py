"""Playing games: a chunk of them in the compiled loop, or a single one move by move."""
