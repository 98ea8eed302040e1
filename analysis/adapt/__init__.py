"""Fitting players to a set of rules."""
