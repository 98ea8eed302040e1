"""A stored run: a folder with a manifest, and a Parquet file for each chunk of games.

docs/run-format.md is the promise that this package keeps.
"""
