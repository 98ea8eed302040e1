"""Metrics and effects, and the sentences that say what the data supports."""
