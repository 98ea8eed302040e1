"""Playing games: the compiled loop, seating the strategies, and stepping one game."""
