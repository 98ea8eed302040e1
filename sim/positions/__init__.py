"""Plays on from single positions, to estimate chances of winning and to test sampled states."""
