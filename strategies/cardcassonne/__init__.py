"""Strategies for Cardcassonne."""
