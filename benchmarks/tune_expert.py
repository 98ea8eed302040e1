"""Tunes a game's `expert` with the optimiser behind `meeplesim tune`, at all counts at once.

    python benchmarks/tune_expert.py cardcassonne --budget 10M --seed 101

`tune` fits one table. A default must serve every table, so here each candidate is judged at each
player count, against each opponent. Tuning uses seeds from 100 up; strength.py uses lower ones.
"""

import click

from meeplesim._src.analysis.adapt.optimiser import Tuner
from meeplesim._src.analysis.adapt.search_space import tunable
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.options import Flag
from meeplesim._src.sim.run.runner import Runner


@click.command(help=__doc__)
@click.argument("game")
@click.option("--start", default="expert", help="Where the search begins.")
@click.option("-s", "opponents", multiple=True, default=["expert", "greedy"])
@click.option("--players", default="all")
@click.option("--budget", default="10M")
@click.option("--seed", default=101)
@click.option("--workers", type=int)
def main(
    game: str, start: str, opponents: list[str], players: str, budget: str, seed: int, workers: int
) -> None:
    request = StudyRequest(game, {"players": players, "workers": workers})
    tables = [
        (request.rules(count), [opponent] * (count - 1))
        for count in request.counts
        for opponent in request.make_entrants(list(opponents))
    ]
    (entrant,) = request.make_entrants(start)
    # The flags are pieces of advice, which are measured one by one instead.
    params = {name: each for name, each in tunable(entrant).items() if not isinstance(each, Flag)}
    print(
        Tuner(Runner(request.workers), tables, seed)
        .tuned(entrant, params, parse_count(budget), must_beat=True)
        .label
    )


if __name__ == "__main__":
    main()
