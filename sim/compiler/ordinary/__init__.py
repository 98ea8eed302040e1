"""Ordinary Python that numba lacks: constant lists, dictionaries and objects, and generators."""
