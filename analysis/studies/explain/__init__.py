"""`explain`: what a strong player does differently, and tips that are learned from it."""
