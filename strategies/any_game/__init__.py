"""Strategies that can play any game."""
