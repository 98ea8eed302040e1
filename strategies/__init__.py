"""The built-in strategies, a folder a game and a file a strategy, and how any strategy is found."""
