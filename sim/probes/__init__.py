"""Looks into games as they are played: counts kinds of move, bars them, and logs decisions.

A probe is a strategy that sits in front of the real one, so other runs pay nothing for it.
"""
