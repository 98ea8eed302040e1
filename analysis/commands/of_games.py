"""The commands that study a game and its rules."""

from typing import Any

import click

from meeplesim._src.analysis.commands.calling import show
from meeplesim._src.analysis.commands.flags import (
    ADAPT,
    FIXED_SEATS,
    GAME,
    JSON,
    LINEUP,
    LOAD,
    METRICS,
    ONE_COUNT,
    PLAIN,
    PLAYERS,
    REPEATS,
    REPORT,
    RULES,
    SEED,
    STUDY,
    WORKERS,
    flag,
    games_option,
    option,
    repeated,
    second_level_option,
    strategy_option,
    together,
)

section = click.Group(help="Study a game")


@section.command()
@together(GAME, option("--budget", "N", "Games in all; by default about two minutes' worth."))
@together(PLAYERS, strategy_option("A player to use in place of the game's default."))
@option("--out", "DIR", "Store the studies, the player and the report; the same again carries on.")
@together(SEED, RULES, LOAD, PLAIN, WORKERS, REPORT, JSON)
def review(**arguments: Any) -> None:
    """Start here: a one-screen verdict on a game.

    Are the seats fair? How much is skill? Does it stay close? Is any route, move or card dominant
    or dead? Which options matter? And which of that depends on the players, or on a guess?

    \b
    meeplesim review cardcassonne --report review.html
    meeplesim review my-game --load my_game.py --out review
    """
    show("review", **arguments)


@section.command()
@together(GAME, PLAYERS, LINEUP, games_option("Games at each player count; 100k by default."))
@option("--precision", "SHARE", "Play until each win rate is known to ± this, such as 0.1%.")
@together(FIXED_SEATS, STUDY)
def simulate(**arguments: Any) -> None:
    """Who wins, by how much, and is any seat favoured?

    \b
    meeplesim simulate cardcassonne --games 1M --report report.html
    meeplesim simulate lost-cities-board --players all -s expert -s greedy
    """
    show("simulate", **arguments)


@section.command()
@together(GAME, PLAYERS, strategy_option("A rung of the ladder; by default the game's own."))
@flag("--master", help="Add the game's trained player to the top of the ladder.")
@flag("--search", help="Add `search` to the top of the ladder. It is slow.")
@option("--replicates", "N", "How often each deal is replayed in each seating.")
@together(games_option("Games for each line-up."), STUDY)
def skill(**arguments: Any) -> None:
    """How much is luck, and how much is skill?"""
    show("skill", **arguments)


@section.command()
@together(GAME, click.argument("changes", nargs=-1, metavar="CHANGE..."))
@flag("--nudge", help="Add a step down and a step up in every option, to see which matter.")
@METRICS
@together(PLAYERS, LINEUP, games_option("Games for the base, and for each change."))
@second_level_option(", such as `master`, or `none`. By default, a neighbour on the game's ladder.")
@together(ADAPT, FIXED_SEATS, STUDY)
def compare(**arguments: Any) -> None:
    """What does a rule change do?

    Each CHANGE is played on the same deals as the base. It is a named variant, a rules file,
    OPTION=VALUE, or a loaded copy of the game. Join several with ';', and put 'LABEL: ' in front
    to name one. --variant, --rules and --set change the base, and so every CHANGE too. The
    largest effect comes first. Two folders from `simulate --out` are compared without playing.

    \b
    meeplesim compare cardcassonne open-cards no-wilds joker_points=20
    meeplesim compare cardcassonne --nudge --metric seat_gap
    meeplesim compare RUN_A RUN_B
    """
    show("compare", **arguments)


@section.command()
@together(GAME, repeated("--vary", metavar="NAME=VALUES", help="What to vary; one or two."))
@together(METRICS, PLAYERS, LINEUP, games_option("Games for each value."))
@together(second_level_option(", such as `master`."), ADAPT, FIXED_SEATS, STUDY)
def sweep(**arguments: Any) -> None:
    """Follow the metrics along one or two options or parameters.

    \b
    --vary hand_size=3..7            a range; 0..30:10 goes in steps of 10
    --vary direction=ascending,either
    --vary 'step_points[9]=40,50,60' one entry of a table, counted from 1
    --vary 'animal_points*=0.5,1,2'  a whole table, scaled
    --vary STRATEGY.PARAM=1..5       a parameter of a seated strategy
    """
    show("sweep", **arguments)


@section.command()
@together(GAME, repeated("--vary", metavar="NAME=VALUES", help="What may change, as in sweep."))
@repeated(
    "--target",
    "targets",
    metavar="TARGET",
    help="Equal win rates for seats, teams, roles or strategies; or METRIC=VALUE.",
)
@option("--tolerance", "SHARE", "How near is near enough; 1% by default.")
@option("--budget", "N", "Games for the search; 1M by default.")
@option("--save", "FILE.toml", "Where to write the rules file.")
@flag("--no-retune", help="Confirm with the strategies as they are.")
@flag("--retrain", help="Search with trained players, and train anew for the rules found.")
@REPEATS
@together(PLAYERS, LINEUP, games_option("Games for the confirmation."), FIXED_SEATS, STUDY)
def balance(**arguments: Any) -> None:
    """Search for the options that meet a target.

    \b
    meeplesim balance lost-cities-board --target seats --vary seat_bonus=0..20
    """
    show("balance", **arguments)


@section.command()
@together(GAME, PLAYERS, LINEUP, games_option("Games for each set of rules."))
@option("--budget", "N", "With a learned player: games to retrain it for each set of rules.")
@together(REPEATS, FIXED_SEATS, STUDY)
def assumptions(**arguments: Any) -> None:
    """Which findings depend on a rule that is only assumed?"""
    show("assumptions", **arguments)


@section.command()
@together(GAME, repeated("--kind", "kinds", metavar="NAME", help="Weigh only this kind of move."))
@together(PLAYERS, strategy_option("One seat's strategy. The first is the one that is barred."))
@games_option("Games to play again for each kind and seat; by default about a minute's worth.")
@second_level_option(", or `none`. By default, a neighbour on the game's ladder.")
@flag("--challenge", help="Also train players to find which kinds are dominant or dead.")
@option("--budget", "N", "With --challenge: games for training each challenger.")
@together(FIXED_SEATS, STUDY)
def moves(**arguments: Any) -> None:
    """What is each kind of move, and each card, worth?

    A kind's worth is what one seat loses when it alone is barred from it, on the same deals.

    \b
    --kind claim                            a whole kind
    --kind 'claim(row=red, round>=2)'       narrowed by its arguments, or by fields of the view
    --kind 'claim by cards_played'          split into one kind for each value
    --kind my_function --load mine.py       where my_function(view, move) is true
    """
    show("moves", **arguments)


@section.command()
@together(GAME, repeated("--source", "sources", metavar="NAME", help="Try only this source."))
@option("--lean", "FACTOR", "How many times a leaning player counts its source; 2 by default.")
@option("--budget", "N", "Games for training each challenger and each leaning player.")
@together(REPEATS, PLAYERS, strategy_option("A player to add to the panel."))
@together(games_option("Games for each route."), STUDY)
def routes(**arguments: Any) -> None:
    """Which ways of scoring can win, at each player count?

    A panel of players and its challengers give each source of points a verdict. A player who is
    trained to lean towards the source shows what that does.

    \b
    meeplesim routes cardcassonne --players all
    """
    show("routes", **arguments)


@section.command()
@click.argument("source", metavar="GAME|DIR")
@repeated("--field", "fields", metavar="NAME", help="Add a field of the view, or your function.")
@option("--save", "FILE.parquet", "Write the log there. Without this, it shows the first rows.")
@together(ONE_COUNT, LINEUP, games_option("Games to log; 10k, or all of a stored run's."))
@option("--batch", "N", "Which of a stored study's batches to log; 1 by default.")
@click.option("--workers", type=int, metavar="N", help="Threads. By default, one a core.")
@together(FIXED_SEATS, SEED, RULES, LOAD, PLAIN, JSON)
def decisions(**arguments: Any) -> None:
    """Log every move of every game, for your own analysis.

    \b
    meeplesim decisions cardcassonne --field cards_played --field me.hand --save log.parquet
    meeplesim decisions my-run --save log.parquet
    """
    show("decisions", **arguments)


@section.command()
@click.argument("file", metavar="EXPERIMENTS.toml")
@option("--out", "DIR", "Store the studies and their report there; the same again carries on.")
@together(SEED, WORKERS, REPORT, JSON)
def run(**arguments: Any) -> None:
    """Conduct the studies that a file lists, into one report.

    \b
    game = "cardcassonne"      # settings up here are shared
    [Seats]
    study = "simulate"
    players = "all"
    [Wilds]
    study = "compare"
    changes = ["no-wilds"]
    """
    show("run", **arguments)
