"""Play two strategies until it is clear which is stronger.

\b
meeplesim duel cardcassonne expert greedy
"""
