"""The strategies' strength, with seats rotated, on a seed that tuning never uses."""

from functools import partial
from pathlib import Path

import click
from measuring import share_text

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
MASTER_TARGETS = {
    CARDS: ["93%", "60%", "42%", "55%"],
    BOARD: ["55%", "none", "28%"],
    CARD_GAME: ["55%"],
}


def print_matches(games: str, search_games: str) -> None:
    print("| game | one seat | the others | players | target | wins |\n|---|---|---|---|---|---|")
    for game, strategy, others, players, variants, target in MATCHES:
        table = {"strategies": [strategy, others], "players": players, "variants": variants}
        count = search_games if strategy.startswith(("search", "ismcts")) else games
        first = ms.simulate(game, games=count, seed=SEED, load=ISMCTS, **table).strategies.iloc[0]
        where = ", ".join(f"`{name}`" for name in (game, *variants))
        wins = share_text(first, "win_rate")
        print(f"| {where} | `{strategy}` | `{others}` | {players} | {target} | {wins} |")


def print_masters(games: str) -> None:
    print("\n| game | players | target | one `master` among `expert` wins |\n|---|---|---|---|")
    for game, targets in MASTER_TARGETS.items():
        table = {"strategies": ["master", "expert"], "players": "all", "games": games}
        rows = ms.simulate(game, seed=SEED, **table).strategies.query("name == 'master'")
        for target, (_, row) in zip(targets, rows.iterrows(), strict=True):
            print(f"| `{game}` | {row['players']} | {target} | {share_text(row, 'win_rate')} |")


def print_closest_rivals() -> None:
    print("\n| game | players | `expert`'s closest rival | `expert`'s share of the wins |")
    print("|---|---|---|---|")
    for game in (CARDS, BOARD, CARD_GAME):
        matrix = ms.tournament(game, players="all", games=4000, seed=SEED).matrix
        for players, rivals in matrix.query("name == 'expert'").groupby("players"):
            closest = rivals.loc[rivals["win_share"].idxmin()]
            share = share_text(closest, "win_share")
            print(f"| `{game}` | {players} | `{closest['against']}` | {share} |", flush=True)


@click.command(help=__doc__)
@click.option("--games", default="100k")
@click.option("--search-games", default="600")
@click.option("--master-games", default="40k")
@click.argument("parts", nargs=-1, type=click.Choice(["matches", "masters", "rivals"]))
def main(games: str, search_games: str, master_games: str, parts: list[str]) -> None:
    each = {
        "matches": partial(print_matches, games, search_games),
        "masters": partial(print_masters, master_games),
        "rivals": print_closest_rivals,
    }
    for part in parts or each:
        each[part]()


if __name__ == "__main__":
    main()
