"""`tournament`: rank strategies, each against each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import Any, ClassVar, Unpack

import numpy as np

from meeplesim._src.analysis.conduct.head_to_head import head_to_head, how_seated, on_draws
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.output.charts import (
    Chart,
    HeatMap,
    Mark,
    by_count,
    intervals_by_count,
)
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import Request, StudyRequest, first_duplicate
from meeplesim._src.analysis.request.declarations import StudyArguments
from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.estimates import percent, undefined
from meeplesim._src.analysis.stats.sequential import EVEN
from meeplesim._src.analysis.stats.sides import first_sides_share, games_cut_short, win_rates_of_two
from meeplesim._src.analysis.studies.tournament.standings import Standings
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job, Outcome, Purpose, Tag
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.strategies.catalogue import LEARNED, strategy_names

_MOST_EFFORT_UNASKED = 50
_MOST_ENTRANTS = 40
_MOST_COLUMNS_WITH_INTERVALS = 5


@dataclass(frozen=True)
class RoundRobin(Purpose[DealMeans]):
    mark: ClassVar[Tag] = {"summary": "pairings"}

    def summarise(self, chunk: Sequence[Rows]) -> DealMeans:
        """Sum strategy 0's share of the wins in each pairing.

        In a cooperative game, each entrant's own chance of winning follows. It comes from the first
        pairings, which set the first entrant against each of the others.
        """
        numbers = list(map(first_sides_share, chunk))
        setup = chunk[0].setup
        if setup.is_cooperative and setup.has_wins:
            firsts = [win_rates_of_two(r) for r in chunk if r.setup.labels[0] == setup.labels[0]]
            numbers += [firsts[0][0], *(other for _, other in firsts)]
        return DealMeans.of(np.stack(numbers), games_cut_short(chunk))


def _field(request: Request) -> list[Entrant]:
    entrants = request.named_entrants or [
        entrant
        for entrant in request.make_entrants(strategy_names(request.game))
        if entrant.effort <= _MOST_EFFORT_UNASKED
        and not (entrant.strategy.built_in and entrant.strategy.name in LEARNED)
    ]
    if label := first_duplicate(entrant.label for entrant in entrants):
        raise InputError(f"{label} is entered twice")
    if not 2 <= len(entrants) <= _MOST_ENTRANTS:
        raise InputError(
            f"a tournament takes 2 to {_MOST_ENTRANTS} strategies, not {len(entrants)}; "
            "give -s once for each"
        )
    return entrants


def _letter(place: int) -> str:
    """Return a letter to name a column, since a number would look like a rank."""
    rounds, letter = divmod(place, 26)
    return chr(ord("A") + letter) * (rounds + 1)


class Tournament(Study):
    """The result of `tournament`."""

    ratings = Tabled("The strategies in order, with their ratings.")
    matrix = Tabled("Each strategy's share of the wins against each other.")
    pairings = Tabled("Each pair once, beside what the ratings predict.")
    cycles = Tabled("Strategies that beat each other in a circle.")

    _purposes = (RoundRobin,)
    _outcomes: list[Outcome[RoundRobin]]

    @property
    def _names(self) -> list[str]:
        return list(self._arguments.strategies)

    @cached_property
    def _counts(self) -> list[Standings]:
        return [
            Standings(outcome.setups[0].players, self._names, outcome.summary, len(self._outcomes))
            for outcome in self._outcomes
        ]

    @cached_property
    def _order(self) -> list[int]:
        """The entrants, best first over all player counts, so that every matrix has one order."""
        return sorted(
            range(len(self._names)),
            key=lambda who: -sum(each.ratings.rating(who).value for each in self._counts),
        )

    def _at_each_count(self, say: Callable[[Standings], list[str]]) -> list[str]:
        return [
            self._count_label(each.players) + line for each in self._counts for line in say(each)
        ]

    def _heading(self) -> str:
        return f"a tournament of {len(self._names)} strategies"

    def _subtitle(self) -> str:

        pairings = sentences.counted(len(self._outcomes[0].setups), "pairing")
        return (
            f"{self._games:,} games; {self._players_text}; {pairings} on the same deals, "
            f"{how_seated(self._base_setups())}; seed {self._arguments.seed}."
        )

    def _findings(self) -> list[str]:
        findings = self._at_each_count(Standings.findings)
        if len(self._names) > 2 and not any(each.cycles for each in self._counts):
            findings.append("No rock-paper-scissors cycle was detected.")
        return findings + on_draws(self._base_setups())

    def _warnings(self) -> list[str]:
        return self._at_each_count(Standings.warnings)

    def _ratings(self) -> Section:
        rows: list[dict[str, Any]] = [
            {
                "players": each.players,
                "rank": rank + 1,
                "name": self._names[who],
                "rating": each.ratings.rating(who),
                "above_next": (
                    each.ratings.gap(who, each.ranking[rank + 1])
                    if who != each.ranking[-1]
                    else undefined("points")
                ),
                "beats": sum(winner == who for winner, _ in each.beats),
                "loses_to": sum(loser == who for _, loser in each.beats),
                **({"win_chance": each.chances[who]} if each.chances else {}),
            }
            for each in self._counts
            for rank, who in enumerate(each.ranking)
        ]
        marks = [
            (each.players, Mark(self._names[who], each.ratings.rating(who), "", 0))
            for each in self._counts
            for who in self._order
        ]
        note = (
            "A Bradley–Terry fit. The average is 0, leaving out any entrant that hardly ever wins. "
            "A lead of 100 points predicts 64% of the wins, and one of 400 points 91%. Beats "
            "and loses to count the opponents against which the result is clear."
        )
        table = ResultTable(
            "ratings", rows, "Ratings", note, signed=["rating"], headings={"name": "strategy"}
        )
        return Section(
            "Ranking", [intervals_by_count("ratings", "Ratings", marks, "rating"), table]
        )

    def _heat_map(self, each: Standings) -> Chart:
        order = self._order
        return HeatMap(
            "",
            "",
            [[undefined("rate") if a == b else each.share(a, b) for b in order] for a in order],
            [f"{self._names[who]} ({_letter(number)})" for number, who in enumerate(order)],
            list(map(_letter, range(len(order)))),
            "",
            "against",
            "the row's share of the wins",
            EVEN,
        )

    def _matrix(self) -> ResultTable:
        names, order = self._names, self._order
        rows: list[dict[str, Any]] = [
            {
                "players": s.players,
                "name": names[a],
                "against": names[b],
                "win_share": s.share(a, b),
            }
            for s in self._counts
            for a, b in permutations(order, 2)
        ]
        has_room = len(order) <= _MOST_COLUMNS_WITH_INTERVALS

        def cell(each: Standings, a: int, b: int) -> Any:
            if a == b:
                return ""
            return each.share(a, b) if has_room else f"{each.share(a, b).value:.0%}"

        lines = [
            {"players": each.players, "strategy": f"{names[a]} ({_letter(place)})"}
            | {_letter(column): cell(each, a, b) for column, b in enumerate(order)}
            for each in self._counts
            for place, a in enumerate(order)
        ]
        widest = max(row["win_share"].margin for row in rows)
        title = "The row's share of the wins against the column"
        title += "" if has_room else f" (each to within ± {100 * widest:.2g} pp before rounding)"
        return ResultTable("matrix", rows, title, shown_as=ResultTable("", lines))

    def _pairings(self) -> ResultTable:
        rows: list[dict[str, Any]] = [
            {
                "players": each.players,
                "name": self._names[a],
                "against": self._names[b],
                "win_share": each.share(a, b),
                "predicted": each.ratings.expected_share(a, b),
                "clear": bool({(a, b), (b, a)} & each.beats),
            }
            for each in self._counts
            for a, b in combinations(each.ranking, 2)
        ]
        note = (
            "The prediction comes from the ratings. Each interval here stands alone; a result is "
            "clear if it differs from 50% even after correcting for the number of pairings."
        )
        return ResultTable(
            "pairings",
            rows,
            "Every pairing",
            note,
            headings={"name": "strategy"},
            formats={"predicted": percent},
            in_terminal=False,
        )

    def _cycles(self) -> ResultTable:
        found = [(each, ring) for each in self._counts for ring in each.cycles]
        rows = [
            {"players": each.players, "cycle": [self._names[who] for who in ring]}
            for each, ring in found
        ]
        lines = [
            {"cycle": self._count_label(each.players) + each.cycle_text(ring)}
            for each, ring in found
        ]
        return ResultTable("cycles", rows, "Cycles", shown_as=ResultTable("", lines))

    def _sections(self) -> list[Section]:
        tables = [self._matrix(), self._cycles(), self._pairings()]
        intro = "The two take each place in turn, so 50% of the wins is even at any player count."
        maps = {each.players: self._heat_map(each) for each in self._counts}
        chart = by_count("matrix", "Each against each", maps)
        return [self._ratings(), Section("Head to head", [chart, *tables], intro)]


@study(without=["fixed_seats"])
def tournament(game: str | Game, **common: Unpack[StudyArguments]) -> Plan[Tournament]:
    """Play every pair of strategies against each other, and rate them.

    Args:
        strategies: The entrants; by default all the game's quick heuristics.
        games: Games for each pairing at each player count; 10k by default.

    Returns:
        The tables `ratings`, `matrix`, `pairings` and `cycles`.

    Example:
        ms.tournament(game, strategies=["expert", "greedy", "random"], players="2,4").ratings
    """
    request = StudyRequest(game, common, usual_games=10_000, usual_players=2)
    # Sorting makes the same field play the same games, however it was listed.
    entrants = sorted(_field(request), key=lambda entrant: entrant.label)

    def round_robin(players: int) -> Job[RoundRobin]:
        rules = request.rules(players)
        batches = [head_to_head(rules, a, b, request.seed) for a, b in combinations(entrants, 2)]
        return Job(RoundRobin(), tuple(batches), batches[0].deals_for(request.games))

    jobs = request.at_each_count(round_robin)
    return Plan(request, jobs, {"strategies": [entrant.label for entrant in entrants]})
