"""The results of games as data: what was played, a row for each seat, and users' own metrics."""
