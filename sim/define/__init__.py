"""Declaring a game or a strategy, and setting its options."""
