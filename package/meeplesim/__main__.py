"""The `meeplesim` command. Its commands are declared in analysis/commands."""

import atexit
import gc

import meeplesim
from meeplesim._src.analysis.commands.program import run

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Importing numba makes many objects and little garbage. Searching them for garbage, meanwhile
    # and again at exit, would take a fifth of a short command's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    run(meeplesim)


if __name__ == "__main__":
    main()
