"""Say what a strong player does differently, and find tips.

\b
meeplesim explain cardcassonne master --versus expert --tips 5
"""
