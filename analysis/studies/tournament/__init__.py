"""Rank strategies, each against each."""
