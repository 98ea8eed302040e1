"""`decisions`: a table with a row for every move of every game."""
