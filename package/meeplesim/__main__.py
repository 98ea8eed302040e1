"""The `meeplesim` command. Its commands are declared in analysis/commands."""

import meeplesim
from meeplesim._src.analysis.commands.program import run


def main() -> None:
    run(meeplesim)


if __name__ == "__main__":
    main()
