"""The strategies' strength, with seats rotated, on a seed that tuning never uses."""

from pathlib import Path
from typing import Any

import click

import meeplesim as ms

SEED = 7
ISMCTS = Path(__file__).with_name("ismcts.py")
CARDS, BOARD, CARD_GAME = "cardcassonne", "lost-cities-board", "lost-cities"
OUTSIDE = ["six-colours", "short"]

MATCHES: list[tuple[str, str, str, int, list[str], str]] = [
    (CARDS, "expert", "greedy", 4, [], "60%"),
    (CARDS, "expert", "greedy", 2, [], "80%"),
    (CARDS, "search", "expert", 2, [], "58%"),
    (BOARD, "expert", "greedy", 4, [], "55%"),
    (BOARD, "expert", "greedy", 2, [], "75%"),
    (BOARD, "search", "expert", 2, ["short"], "58%"),
    (CARDS, "ismcts", "expert", 2, [], "none"),
    (BOARD, "ismcts:exploration=60", "expert", 2, ["short"], "none"),
    (CARD_GAME, "close-gaps", "greedy", 2, OUTSIDE, "published: 91.1%"),
    (CARD_GAME, "expert", "close-gaps", 2, OUTSIDE, "58%"),
    (CARD_GAME, "search", "close-gaps", 2, OUTSIDE, "65%"),
]


def _text(row: Any, column: str) -> str:
    value, low, high = (100 * row[column + end] for end in ("", "_low", "_high"))
    return f"{value:.1f}% ({low:.1f} to {high:.1f})"


def print_matches(games: str, search_games: str) -> None:
    print("| game | one seat | the others | players | floor | wins |\n|---|---|---|---|---|---|")
    for game, strategy, others, players, variants, floor in MATCHES:
        table = {"strategies": [strategy, others], "players": players, "variants": variants}
        count = search_games if strategy.startswith(("search", "ismcts")) else games
        first = ms.simulate(game, games=count, seed=SEED, load=ISMCTS, **table).strategies.iloc[0]
        where = ", ".join(f"`{name}`" for name in (game, *variants))
        wins = _text(first, "win_rate")
        print(f"| {where} | `{strategy}` | `{others}` | {players} | {floor} | {wins} |", flush=True)


def print_closest_rivals() -> None:
    print("\n| game | players | `expert`'s closest rival | `expert`'s share of the wins |")
    print("|---|---|---|---|")
    for game in (CARDS, BOARD, CARD_GAME):
        matrix = ms.tournament(game, players="all", games=4000, seed=SEED).matrix
        for players, rivals in matrix.query("name == 'expert'").groupby("players"):
            closest = rivals.loc[rivals["win_share"].idxmin()]
            share = _text(closest, "win_share")
            print(f"| `{game}` | {players} | `{closest['against']}` | {share} |", flush=True)


@click.command(help=__doc__)
@click.option("--games", default="100k")
@click.option("--search-games", default="600")
def main(games: str, search_games: str) -> None:
    print_matches(games, search_games)
    print_closest_rivals()


if __name__ == "__main__":
    main()
