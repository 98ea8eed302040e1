"""Which ways of scoring can win, at each player count?

A panel of players and its challengers give each source of points a verdict. A player who is
trained to lean towards the source shows what that does.

\b
meeplesim routes cardcassonne --players all
"""
