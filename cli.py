"""Runs the `meeplesim` command from this checkout: `python cli.py --help`."""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent / "package")
    runpy.run_module("meeplesim", run_name="__main__")
