"""Search for the options that meet a target.

\b
meeplesim balance lost-cities-board --target seats --vary seat_bonus=0..20
"""
