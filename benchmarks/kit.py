"""What the kit costs, as ratios of CPU time measured side by side. It takes five minutes."""

import os
import runpy
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from measuring import (
    IMPORT,
    PROGRAM,
    RULE_EDIT,
    cpu_seconds,
    cpu_seconds_after_edit,
    per_cpu_second,
    print_heading,
    print_row,
    ratios,
)

import meeplesim as ms

LOST_CITIES = Path(__file__).parents[1] / "examples" / "lost_cities_kit.py"


def simulating(game: str, rules: Path, *more: str) -> Callable[[], float]:
    """Run the command once, and return a function that times it."""
    measure = partial(cpu_seconds, [*PROGRAM, "simulate", game, "--load", rules, *more])
    measure()
    return measure


def edits(folder: Path) -> dict[str, tuple[Path, str, str, Callable[[], float]]]:
    """The arguments of `cpu_seconds_after_edit` for each kind of edit."""
    village = folder / "village"
    ms.new("village", out=village)
    rules = village / "game.py"
    cities = Path(shutil.copy(LOST_CITIES, folder))
    small = simulating("village", village, "--games", "1000")
    plain = simulating("village", village, "--games", "10", "--plain")
    large = simulating("lost-cities-kit", cities, "--games", "1000")
    return {
        "a card's number": (village / "cards.csv", "8,12", "8,{}", small),
        "a rule": (rules, *RULE_EDIT, small),
        "a new field": (rules, "    coins =", "    x{} = ms.Count()\n    coins =", small),
        "a rule, with `--plain` and 10 games": (rules, *RULE_EDIT, plain),
        "a rule of Lost Cities": (cities, "stake = 1", "stake = {}", large),
    }


@click.command(help=__doc__)
@click.option("--repeats", default=7)
def main(repeats: int) -> None:
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEEPLESIM_CACHE"] = str(Path(folder, "cache"))
        game = runpy.run_path(str(LOST_CITIES), run_name="lost_cities_kit")["GAME"]
        kit = partial(per_cpu_second, "games", game, strategies="random", games=32_000)
        built_in = partial(
            per_cpu_second, "games", "lost-cities", strategies="random", games=64_000
        )
        print_row(
            "games a second, against the built-in Lost Cities", "", ratios(kit, built_in, repeats)
        )
        for name, edit in edits(Path(folder)).items():
            found = ratios(
                partial(cpu_seconds_after_edit, *edit), partial(cpu_seconds, IMPORT), repeats
            )
            print_row(f"first result after an edit, against the import: {name}", "", found)


if __name__ == "__main__":
    main()
