"""Checks `review` and `train`, at their default budgets, against games with exact solutions.

The games and their independent solutions are in tests/solved.
"""

import sys
import tempfile
import time
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

import click

import meeplesim as ms
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.play.match import Match
from meeplesim._src.strategies.lineup import make_entrant

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.solved import truths

SAMPLED_GAMES = 60_000


def game_called(name: str) -> ms.Game:
    return import_module(f"tests.solved.{name}").GAME


def print_reviews(names: list[str], seeds: range, workers: int | None) -> None:
    print("| game | seed | truth | seat 1 | widest | covers | seats | moves | false | seconds |")
    print("|---|---|---|---|---|---|---|---|---|---|")
    for name in names:
        for seed in seeds:
            started = time.perf_counter()
            review = ms.review(game_called(name), seed=seed, workers=workers)
            seats, moves = 100 * review.seats.filter(like="win_rate"), review.moves
            named = moves[moves.verdict.isin(["dead", "dominant"])]
            cells = [
                name,
                seed,
                f"{100 * truths.truth(name).values[0]:.2f}",
                f"{seats.win_rate_low[0]:.2f} to {seats.win_rate_high[0]:.2f}",
                f"{(seats.win_rate_high - seats.win_rate_low).max():.2f}",
                "yes" if truths.covers_truth(name, review) else "NO",
                review.verdicts.set_index("topic").status["seats"],
                ", ".join(named.verdict + " " + named.kind),
                ", ".join(truths.false_verdicts(name, review)) or "none",
                f"{time.perf_counter() - started:.0f}",
            ]
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def choices(game: ms.Game, file: Path) -> dict[tuple, Counter]:
    """How often the player makes each move, by seat, hand and the moves on offer."""
    match, counts = Match(make_rules(game, 2, {})), defaultdict(Counter)
    player = make_entrant(game, f"learned:file={file}")
    match.seat_players({0: player, 1: player})
    for deal in range(SAMPLED_GAMES):
        match.restart(0, deal)
        while not match.over:
            me = match.view(match.seat)[1]
            hand = int(me["hand"].argmax()) if game.name == "kuhn" else None
            move = game.named_moves[match.ask()]
            counts[match.seat, hand][move.kind.name, *move.arguments.values()] += 1
            match.apply(move.number)
    return counts


def exploitability(name: str, counts: dict[tuple, Counter]) -> float:
    if name == "siege":
        gates = list(truths.GATES)
        mixes = [{gates[gate]: n for (_, gate), n in counts[seat, None].items()} for seat in (0, 1)]
        return truths.siege_exploitability(mixes)

    def share(made: Counter, move: str, other: str) -> float:
        return made[move,] / max(made[move,] + made[other,], 1)

    plans = [
        [(share(made, "bet", "check"), share(made, "call", "fold")) for made in by_card]
        for by_card in ([counts[seat, card] for card in range(3)] for seat in (0, 1))
    ]
    return truths.kuhn_exploitability(*plans)


def print_exploitabilities(names: list[str], seeds: range, workers: int | None) -> None:
    print("| game | seed | exploitability after `train`, in points |\n|---|---|---|")
    for name in (each for each in names if each in ("siege", "kuhn")):
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                game, file = game_called(name), Path(folder, "player.npz")
                ms.train(game, save=file, seed=seed, workers=workers)
                gain = exploitability(name, choices(game, file))
            print(f"| {name} | {seed} | {100 * gain:.2f} |", flush=True)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(truths.GAMES)))
@click.option("--seeds", default=5)
@click.option("--first-seed", default=1)
@click.option("--workers", type=int)
@click.option("--part", type=click.Choice(["review", "train"]), default="review")
def main(names: list[str], seeds: int, first_seed: int, workers: int | None, part: str) -> None:
    show = print_reviews if part == "review" else print_exploitabilities
    show(list(names or truths.GAMES), range(first_seed, first_seed + seeds), workers)


if __name__ == "__main__":
    main()
