"""Speed, as ratios measured side by side. Only `threads` needs an idle machine. Unix only."""

import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import click
import pyspiel
from measuring import IMPORT, PROGRAM, cpu_seconds, per_cpu_second, print_heading, print_row, ratios

import meeplesim as ms

GAMES = {"cardcassonne": 160_000, "lost-cities-board": 64_000, "lost-cities": 224_000}
"""About a second's worth, in whole chunks."""
_HEARTS_GAMES = 25_000


def hearts_moves_a_second() -> float:
    """Every move counts, also the 53 a game with which chance deals the cards."""
    game, moves = pyspiel.load_game("hearts"), 0
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(4)]
    start = time.process_time()
    for seed in range(_HEARTS_GAMES):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        moves += state.move_number()
    return moves / (time.process_time() - start)


def a_second(counted: str, game: str, strategy: str = "greedy", **more: Any) -> float:
    return per_cpu_second(counted, game, strategies=strategy, **{"games": GAMES[game]} | more)


def games_a_second_of_the_clock(game: str, workers: int) -> float:
    games = GAMES[game] * 2 * workers
    result = ms.simulate(game, strategies="greedy", games=games, workers=workers, seed=1)
    return float(result.games / result.seconds)


def users_copy_of_greedy(game: str, folder: Path) -> Path:
    """The built-in file, with only its imports and its name changed."""
    module = game.replace("-", "_")
    source = (Path(__file__).parents[1] / "strategies" / module / "greedy.py").read_text("utf-8")
    source = source.replace("from meeplesim._src.sim.toolkit", "from meeplesim").replace(
        "from meeplesim._src.sim.games ", "from meeplesim "
    )
    copy = folder / f"{module}.py"
    copy.write_text(source.replace("def greedy", "def copy"), encoding="utf-8")
    return copy


def measure_playing(repeats: int, folder: Path) -> None:
    for game in GAMES:
        greedy = partial(a_second, "games", game)
        expert = partial(greedy, "expert", games=GAMES[game] // 2)
        master = partial(greedy, "master", games=GAMES[game] // 40)
        copy = partial(greedy, "copy", load=users_copy_of_greedy(game, folder))
        for warm_up in (greedy, expert, master, copy):
            warm_up(games=1000)
        print_row(f"`{game}`: `greedy`, games a second", "", [greedy() for _ in range(repeats)])
        rows = {
            "`greedy` decisions against `hearts` moves": (
                "≥ 8",
                partial(a_second, "decisions", game),
                hearts_moves_a_second,
            ),
            "`expert` against `greedy`, games": ("≥ 0.333", expert, greedy),
            "`master` against `expert`, games": ("≥ 0.1", master, expert),
            "a user's copy of `greedy` against the built-in": ("≥ 0.8", copy, greedy),
        }
        for work, (target, top, bottom) in rows.items():
            print_row(f"`{game}`: {work}", target, ratios(top, bottom, repeats))


def measure_threads(repeats: int) -> None:
    for game in GAMES:
        one, two = (partial(games_a_second_of_the_clock, game, workers) for workers in (1, 2))
        print_row(f"`{game}`: two workers against one", "≥ 1.85", ratios(two, one, repeats))


def first_run_ever(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as empty:
        return cpu_seconds(command, {"MEEPLESIM_CACHE": empty})


def measure_starting(repeats: int) -> None:
    rows = {}
    for game in GAMES:
        simulate = [*PROGRAM, "simulate", game, "--games"]
        rows[f"`{game}`: 1,000 games, warm"] = ("≤ 2", partial(cpu_seconds, [*simulate, "1000"]))
        rows[f"`{game}`: first run ever"] = ("≤ 10", partial(first_run_ever, [*simulate, "1"]))
    rows["`--help`"] = ("≤ 1", partial(cpu_seconds, [*PROGRAM, "--help"]))
    mistyped = [*PROGRAM, "simulate", "cardcassonne", "-s", "expert:clam_at=1"]
    rows["refusing a mistyped name"] = ("≤ 1", partial(cpu_seconds, mistyped, exit_code=2))
    for work, (target, measure) in rows.items():
        found = ratios(measure, partial(cpu_seconds, IMPORT), repeats)
        print_row(f"{work}, against the import", target, found)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["playing", "threads", "starting"]))
@click.option("--repeats", default=7)
def main(parts: list[str], repeats: int) -> None:
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        each = {
            "playing": partial(measure_playing, folder=Path(folder)),
            "threads": measure_threads,
            "starting": measure_starting,
        }
        for part in parts or each:
            each[part](repeats)


if __name__ == "__main__":
    main()
