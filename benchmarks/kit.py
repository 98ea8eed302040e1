"""What the kit costs, as ratios measured side by side. Run it on an idle machine: 5 minutes."""

import os
import runpy
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import click
from measuring import PROGRAM, hardware, ratios, wall_seconds

import meeplesim as ms

LOST_CITIES = Path(__file__).parents[1] / "examples" / "lost_cities_kit.py"
_IMPORT = [sys.executable, "-c", "import numba, pandas"]
_fresh_numbers = count(10)


def games_a_second(game: Any, games: int) -> float:
    result = ms.simulate(game, strategies="random", games=games, workers=1, seed=1)
    return float(result.games / result.seconds)


def seconds_after_edit(command: list[str], file: Path, old: str, new: str) -> float:
    """`{}` in `new` stands for a number that no earlier edit has used."""
    original = file.read_text(encoding="utf-8")
    if old not in original:
        raise RuntimeError(f"{file.name} no longer has {old!r}")
    file.write_text(original.replace(old, new.format(next(_fresh_numbers))), encoding="utf-8")
    seconds = wall_seconds(command)
    file.write_text(original, encoding="utf-8")
    return seconds


def edits(folder: Path) -> dict[str, Callable[[], float]]:
    village, cities = folder / "village", Path(shutil.copy(LOST_CITIES, folder))
    ms.new("village", out=village)
    simulate = [*PROGRAM, "simulate", "village", "--load", str(village), "--games"]
    larger = [*PROGRAM, "simulate", "lost-cities-kit", "--load", str(cities), "--games", "1000"]
    for command in ([*simulate, "1000"], larger):
        wall_seconds(command)
    edit, rules = partial(seconds_after_edit, [*simulate, "1000"]), village / "game.py"
    rule = "state.die.roll()", "min(state.die.roll(), {})"
    return {
        "a card's number": partial(edit, village / "cards.csv", "8,12", "8,{}"),
        "a rule": partial(edit, rules, *rule),
        "a new field": partial(edit, rules, "    coins =", "    x{} = ms.Count()\n    coins ="),
        "a rule, with `--plain` and 10 games": partial(
            seconds_after_edit, [*simulate, "10", "--plain"], rules, *rule
        ),
        "a rule of Lost Cities": partial(seconds_after_edit, larger, cities, "0, 1\n", "{}, 1\n"),
    }


@click.command(help=__doc__)
@click.option("--repeats", default=7)
def main(repeats: int) -> None:
    print(f"{hardware()}\n\n| work | median | least to most |\n|---|---|---|")

    def report(work: str, top: Callable[[], float], bottom: Callable[[], float]) -> None:
        found = ratios(top, bottom, repeats)
        print(
            f"| {work} | {median(found):.3g} | {min(found):.3g} to {max(found):.3g} |", flush=True
        )

    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEEPLESIM_CACHE"] = str(Path(folder, "cache"))
        game = runpy.run_path(str(LOST_CITIES), run_name="lost_cities_kit")["GAME"]
        kit = partial(games_a_second, game, 16_000)
        for games in (64_000, 400_000):  # from the second size on, a built-in game's loop is faster
            built_in = partial(games_a_second, "lost-cities", games)
            report(f"games a second, against {games:,} of the built-in Lost Cities", kit, built_in)
        for edit, measure in edits(Path(folder)).items():
            work = f"first result after an edit, against the import: {edit}"
            report(work, measure, partial(wall_seconds, _IMPORT))


if __name__ == "__main__":
    main()
