"""Turns plain Python functions into cached machine code.

Games and strategies are written without decorators. `sim.compiler.machine_code.compiled` follows
the names that a function reads, compiles all that it reaches with numba, and keys the cache on
exactly that code. Importing this package does not import numba.
"""
