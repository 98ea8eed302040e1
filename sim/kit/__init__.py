"""The kit: piles, dice, card tables and moves, which assemble into an ordinary `Game`."""
