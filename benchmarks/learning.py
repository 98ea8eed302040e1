"""How strong and how fast learned players and their training are.

Without any PARTS it measures them all, which takes about an hour on two cores. `playing` and
`training` compare CPU time with that of another commit. Win rates are one seat's, rotated, on fresh
deals. Linux only.
"""

import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click
from against_commit import ROOT, Checkout, checkouts, games_a_second
from measuring import (
    hardware,
    print_heading,
    print_row,
    ratios,
    ratios_on_one_core,
    share_text,
    watched,
)

import meeplesim as ms
from meeplesim._src.analysis.adapt.training import Course
from meeplesim._src.analysis.experiments.review.plan import ReviewPlan
from meeplesim._src.analysis.panel.costs import Costs
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.studies.explain import study as explain
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.learn.recipe import usual_budget
from meeplesim._src.strategies.lineup import make_entrant

SEED = 7
CARDS = "cardcassonne"
PIG = {"load": ROOT / "examples" / "pig.py", "seed": SEED}
DEFAULT_TARGETS = {2: "88%", 3: "55%", 4: "37%", 5: "50%"}
MASTERS = {CARDS: (4, 16_000), "lost-cities-board": (4, 6000), "lost-cities": (2, 12_000)}
"""The players at each game's table, and the games that are timed."""
GOAL = 0.55
BUDGETS = (80_000, 160_000, 320_000, 640_000)


def timed_training(game: str, file: Path, **more: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    result = ms.train(game, save=file, **{"seed": SEED} | more)
    return result.confirmation.iloc[0], time.perf_counter() - start


def defaults(file: Path) -> None:
    print("| game | players | training games | seconds | target | wins |\n" + "|---" * 6 + "|")
    for players, target in DEFAULT_TARGETS.items():
        row, seconds = timed_training(CARDS, file, players=players)
        work = f"{players} | {row['training_games']:,} | {seconds:.0f}"
        print(f"| `{CARDS}` | {work} | {target} | {share_text(row, 'win_rate')} |", flush=True)


def pig(file: Path) -> None:
    row, seconds = timed_training("pig", file, teacher="none", **PIG)
    match = ms.simulate("pig", strategies=[f"learned:file={file}", "optimal"], games="400k", **PIG)
    wins = share_text(match.strategies.iloc[0], "win_rate")
    print(f"| `pig`, against `optimal` | 2 | {row['training_games']:,} | {seconds:.0f} ", end="")
    print(f"| 48.5% | {wins} |")


def exploiting(file: Path) -> None:
    """The target: the gain against `master` is under half of that against `expert`."""
    print("| players | a best response to | wins | gain |\n" + "|---" * 4 + "|")
    for players in (2, 4):
        for rival in ("expert", "master"):
            row, _ = timed_training(CARDS, file, players=players, against=rival, budget="60k")
            shares = (share_text(row, column) for column in ("win_rate", "gain"))
            print(f"| {players} | `{rival}` |", " | ".join(shares), "|", flush=True)


def scaling(file: Path) -> None:
    """With the default budget's steps, since small ones leave the threads less to share.

    Two separate trainings share nothing, so they show the most that the machine's two cores give.
    """
    game = find_game(CARDS)
    rules, teacher = make_rules(game, 4, {}), make_entrant(game, "expert")

    def steps_of_training(workers: int) -> Iterator[None]:
        trainer = Course(rules, teacher, SEED, workers).trainer
        steps = trainer.learn(usual_budget(trainer.model(), trainer.decisions_a_game, 1))
        next(steps)
        return steps

    def steps_a_second(*trainings: Iterator[None]) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            done = sum(pool.map(lambda steps: len(list(islice(steps, 4))), trainings))
        return done / (time.perf_counter() - start)

    one_core = partial(steps_a_second, steps_of_training(1))
    two_cores = partial(steps_a_second, steps_of_training(2))
    separate = partial(steps_a_second, steps_of_training(1), steps_of_training(1))
    print_heading()
    print_row("`train`: two cores against one", "≥ 1.8", ratios(two_cores, one_core, 75))
    print_row("two separate trainings against one", "", ratios(separate, one_core, 75))


def _usual_budgets(request: StudyRequest) -> dict[str, int]:
    rules = request.rules(2)
    trainer = Course(rules, None, SEED, 0).trainer
    for_a_tip = Costs(request, [rules]).games_to_play(
        explain._SECONDS_FOR_A_TIP, 1, explain._MOST_GAMES_FOR_A_TIP
    )
    return {
        "train": usual_budget(trainer.model(), trainer.decisions_a_game, 0),
        "explain": int(explain._USUAL_TIPS * for_a_tip),
        "review": ReviewPlan(request, {}, None).budget,
    }


def tenfold(file: Path) -> None:
    """The CPU time and the peak memory of whole commands, at their usual budget and ten times it.

    The game is tiny, so that anything that is kept for each game soon shows.
    """
    rules_file = ROOT / "tests" / "solved" / "siege.py"
    siege = ("siege", "--load", rules_file, "--seed", SEED)
    arguments = {
        "train": ("--save", file),
        "explain": (f"learned:file={file}", "--versus", "random"),
        "review": (),
    }

    def cost(command: str, budget: int) -> tuple[float, float]:
        before = os.times().children_user
        *_, memory = watched(command, *siege, *arguments[command], "--budget", budget)
        return os.times().children_user - before, memory

    print("| command | budget | time at ten times that | memory | memory at ten times |")
    print("|---" * 5 + "|")
    for command, budget in _usual_budgets(StudyRequest("siege", {"load": rules_file})).items():
        cost(command, budget // 100)  # This compiles.
        seconds, memory = cost(command, budget)
        more_seconds, more_memory = cost(command, 10 * budget)
        figures = f"{more_seconds / seconds:.1f} | {memory:.0f} MB | {more_memory:.0f} MB"
        print(f"| `{command}` | {budget:,} | {figures} |", flush=True)


def playing(now: Checkout, then: Checkout) -> None:
    """`master`'s games a second, and its win rate among `expert` on the same deals."""
    print_heading()
    for game, (players, games) in MASTERS.items():
        table = f"{game} --players {players} -s master"
        # These games come first, so that the timed ones find everything compiled.
        among_experts = f"simulate {table} {'-s expert ' * (players - 1)} --games {2 * games}"
        for name, checkout in (("now", now), ("then", then)):
            row = checkout.timed(f"{among_experts} --workers 1")["result"]["strategies"][0]
            wins = "{:.1%} | {:.1%} to {:.1%}".format(row["win_rate"], *row["win_rate_ci"])
            print(f"| `{row['name']}` wins at {game}, {name} | | {wins} |", flush=True)
        speeds = (partial(games_a_second, each, f"{table} --games {games}") for each in (now, then))
        print_row(f"games a second: `master` at {game}", "≥ 2", ratios_on_one_core(*speeds, 3))


def _train(checkout: Checkout, budget: int) -> tuple[float, float]:
    """The CPU time of the whole `train` command, and the win rate of the player that it saved."""
    table = f"{CARDS} --players 4 --workers 1"
    file = checkout.scratch / f"{budget}.npz"
    checkout.scratch.mkdir(exist_ok=True)
    command = f"train {table} --seed {SEED} --budget {budget} --games 4 --save"
    seconds = checkout.cpu_seconds(command, file)
    lineup = ["-s", f"learned:file={file}", *["-s", "expert"] * 3]
    result = checkout.timed(f"simulate {table} --games 20k", *lineup)["result"]
    return seconds, result["strategies"][0]["win_rate"]


def _seconds_to_goal(trainings: list[tuple[float, float]]) -> float:
    """Interpolate the logarithm of the time between the last two trainings."""
    if len(trainings) == 1:
        return trainings[0][0]
    (seconds, rate), (more_seconds, higher_rate) = trainings[-2:]
    share = (GOAL - rate) / (higher_rate - rate)
    return seconds * math.pow(more_seconds / seconds, share) if higher_rate >= GOAL else math.nan


def training(now: Checkout, then: Checkout) -> None:
    """Each training starts afresh with twice the budget, since the schedule follows the budget."""
    found: dict[Checkout, list[tuple[float, float]]] = {now: [], then: []}
    for checkout in found:
        _train(checkout, 8)  # This compiles.
    print("| commit | budget | CPU seconds | wins |\n" + "|---" * 4 + "|")
    for budget in BUDGETS:
        for name, checkout in (("now", now), ("then", then)):
            if all(rate < GOAL for _, rate in found[checkout]):
                seconds, rate = _train(checkout, budget)
                found[checkout].append((seconds, rate))
                print(f"| {name} | {budget:,} | {seconds:.0f} | {rate:.1%} |", flush=True)
    print()
    print_heading()
    speeds = [old[0] / new[0] for new, old in zip(found[now], found[then], strict=False)]
    print_row("`train`: games a second", "≥ 1.5", speeds)
    sooner = _seconds_to_goal(found[then]) / _seconds_to_goal(found[now])
    print_row(f"`train`: how much sooner it wins {GOAL:.0%} among `expert`", "≥ 1.5", [sooner])


ALONE: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (defaults, pig, exploiting, scaling, tenfold)
}
COMPARING: dict[str, Callable[[Checkout, Checkout], None]] = {
    part.__name__: part for part in (playing, training)
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice([*ALONE, *COMPARING]))
@click.option("--commit", default="HEAD", show_default=True, help="The commit to compare with.")
def main(parts: list[str], commit: str) -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        now, then = checkouts(commit, Path(folder))
        for part in parts or [*ALONE, *COMPARING]:
            print()
            if part in COMPARING:
                COMPARING[part](now, then)
            else:
                ALONE[part](Path(folder, f"{part}.npz"))


if __name__ == "__main__":
    main()
