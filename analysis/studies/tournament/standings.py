"""A tournament's results at one player count, as numbers and as sentences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations

from analysis.findings.sentences import joined
from analysis.stats.deal_means import DealMeans
from analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from analysis.stats.ratings import Ratings, cycles, pairs
from analysis.stats.sequential import EVEN

_MOST_CYCLES_IN_WORDS = 3
_NOTABLE_MISFIT = 0.05


class Standings:
    def __init__(
        self, players: int, names: Sequence[str], pairings: DealMeans, counts: int
    ) -> None:
        """`counts` is the number of player counts that are judged at once."""
        self.players, self.names, self._pairings = players, names, pairings
        self._places = {pair: place for place, pair in enumerate(pairs(len(names)))}
        self.comparisons = len(self._places) * counts
        self.ratings = Ratings(len(names), pairings)
        self.ranking = sorted(range(len(names)), key=lambda who: -self.ratings.rating(who).value)

    def share(self, entrant: int, other: int, comparisons: int = 1) -> Estimate:
        """The entrant's share of the wins against the other."""
        if entrant < other:
            return self._pairings.rate(self._places[entrant, other], comparisons)
        theirs = self.share(other, entrant, comparisons)
        return replace(theirs, value=1 - theirs.value, low=1 - theirs.high, high=1 - theirs.low)

    @cached_property
    def beats(self) -> set[tuple[int, int]]:
        """Each (winner, loser) that holds after correcting for the number of pairings."""
        matches = permutations(self.ranking, 2)
        return {(a, b) for a, b in matches if self.share(a, b, self.comparisons).low > EVEN}

    @cached_property
    def cycles(self) -> list[tuple[int, ...]]:
        return cycles(len(self.names), self.beats)

    def cycle_text(self, ring: tuple[int, ...]) -> str:
        return joined(
            [
                f"{self.names[a]} beats {self.names[b]} ({self.share(a, b, self.comparisons)})"
                for a, b in zip(ring, ring[1:] + ring[:1], strict=True)
            ]
        )

    def _on_the_best(self) -> str:
        best, second, *_ = self.ranking
        name, others = self.names[best], self.ranking[1:]
        if all((best, other) in self.beats for other in others):
            closest = min(others, key=lambda other: self.share(best, other).value)
            share = self.share(best, closest, self.comparisons)
            trifle = " That edge is negligible." * (share.high < EVEN + NEGLIGIBLE_RATE)
            if len(others) == 1:
                return f"{name} beats {self.names[closest]}, with {share} of the wins.{trifle}"
            return (
                f"{name} beats every other entrant. Its closest match is with "
                f"{self.names[closest]}, where it takes {share} of the wins.{trifle}"
            )
        gaps = {other: self.ratings.gap(best, other, self.comparisons) for other in others}
        if level := [self.names[other] for other in others if not gaps[other].low > 0]:
            return (
                f"No clear winner: {name} rates highest, but not detectably above {joined(level)}."
            )
        sentence = f"{name} rates highest, {gaps[second]} points above {self.names[second]}"
        if stronger := [self.names[other] for other in others if (other, best) in self.beats]:
            return f"{sentence}, but it loses to {joined(stronger)}."
        unbeaten = [self.names[other] for other in others if (best, other) not in self.beats]
        return f"{sentence}, but it does not detectably beat {joined(unbeaten)} head to head."

    def _on_misfit(self) -> list[str]:
        def misfit(pair: tuple[int, int]) -> float:
            return self.share(*pair, self.comparisons).low - self.ratings.expected_share(*pair)

        a, b = max(permutations(self.ranking, 2), key=misfit)
        if misfit((a, b)) < _NOTABLE_MISFIT:
            return []
        return [
            f"The ratings do not tell it all: against {self.names[b]}, {self.names[a]} takes "
            f"{self.share(a, b, self.comparisons)} of the wins, where they predict "
            f"{percent(self.ratings.expected_share(a, b))}."
        ]

    def findings(self) -> list[str]:
        named = self.cycles[:_MOST_CYCLES_IN_WORDS]
        rings = [f"Rock, paper, scissors: {self.cycle_text(ring)}." for ring in named]
        if len(self.cycles) > len(named):
            rings.append(f"The table of cycles lists all {len(self.cycles)}.")
        return [self._on_the_best(), *(rings or self._on_misfit())]

    def warnings(self) -> list[str]:
        """Where no wins tie two groups of entrants together, no data bound the gap between them."""
        above: list[int] = []
        for entrant in self.ranking[:-1]:
            above.append(entrant)
            below = self.ranking[len(above) :]
            if all(self.share(b, a).value == 0 for a in above for b in below):
                losers, winners = (joined([self.names[i] for i in side]) for side in (below, above))
                winners = "the others" if len(above) > 2 else winners
                return [
                    f"{losers} never won against {winners}, so the true gap in rating may be "
                    "far larger than shown."
                ]
        return []
