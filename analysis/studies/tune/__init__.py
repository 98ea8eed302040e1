"""Optimise a strategy's parameters.

\b
meeplesim tune cardcassonne expert -s greedy --set joker_points=30
"""
