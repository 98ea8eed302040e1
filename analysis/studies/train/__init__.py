"""Let a player teach itself the game.

Seat it with -s learned:file=NAME.npz, and go on training with --teacher learned:file=NAME.npz.

\b
meeplesim train cardcassonne --players 3 --save bot.npz
"""
