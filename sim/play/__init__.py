"""Playing one game or one chunk of games: the loop, seating, rows and failures."""
