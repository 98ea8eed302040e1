"""Strategies for Lost Cities: The Board Game."""
