"""A package for each command that plays games and measures them."""
