"""Strategies for Lost Cities."""
