"""The games, the protocol that they share, and the machinery that plays them."""

__version__ = "1.2.0"
