"""A tournament's results at one player count, as numbers and as sentences."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import permutations

import numpy as np

from meeplesim._src.analysis.findings.sentences import EQUAL, from_to, joined
from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from meeplesim._src.analysis.stats.ranking import Ranking
from meeplesim._src.analysis.stats.ratings import Ratings, cycles, pairs
from meeplesim._src.analysis.stats.sequential import EVEN

_MOST_CYCLES_IN_WORDS = 3
_NOTABLE_MISFIT = 0.05


class Standings:
    def __init__(self, players: int, names: Sequence[str], means: DealMeans, counts: int) -> None:
        """Fit the ratings. `counts` is the number of player counts that are judged at once."""
        self._places = {pair: place for place, pair in enumerate(pairs(len(names)))}
        self.players = players
        self.names = names
        self._pairings = means.first(len(self._places))
        self.chances = list(map(means.rate, range(len(self._places), len(means.sums))))
        """In a cooperative game, each entrant's chance of winning."""
        self.comparisons = len(self._places) * counts
        self.ratings = Ratings(len(names), self._pairings)
        self.ranking = sorted(range(len(names)), key=lambda who: -self.ratings.rating(who).value)

    def share(self, entrant: int, other: int, comparisons: int = 1) -> Estimate:
        """The entrant's share of the wins against the other."""
        if entrant < other:
            return self._pairings.rate(self._places[entrant, other], comparisons)
        return self.share(other, entrant, comparisons).complement()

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

    def _closeness(self, entrant: int, others: Sequence[int]) -> Ranking:
        """Rank the others by the share of the wins that they take from the entrant."""
        picks = np.zeros((len(others), len(self._places)))
        for pick, other in zip(picks, others, strict=True):
            pairing = self._places[min(entrant, other), max(entrant, other)]
            pick[pairing] = 1 if other < entrant else -1
        shares = [self.share(other, entrant).value for other in others]
        comparisons = self.comparisons * len(self.names)

        def takes_more(a: int, b: int) -> bool:
            contrast = self._pairings.contrast(picks[a] - picks[b], comparisons)
            return shares[a] - shares[b] > contrast.margin

        return Ranking.of(shares, takes_more)

    def _on_champion(self, best: int) -> str:
        name = self.names[best]
        others = [other for other in self.ranking if other != best]
        closest = [others[place] for place in self._closeness(best, others).contenders]
        shares = [self.share(best, other, self.comparisons) for other in closest]
        rivals = joined([self.names[other] for other in closest])
        is_slight = all(share.high < EVEN + NEGLIGIBLE_RATE for share in shares)
        trifle = " That edge is negligible." if is_slight else ""
        if len(others) == 1:
            return f"{name} beats {rivals}, with {shares[0]} of the wins.{trifle}"
        if len(closest) == 1:
            match = f"Its closest match is with {rivals}, where it takes {shares[0]} of the wins."
        else:
            match = f"Against {rivals}, its share of the wins is {from_to(shares)}."
        return f"{name} beats every other entrant. {match}{trifle}"

    def _on_the_best(self) -> str:
        for entrant in self.ranking:
            if sum(winner == entrant for winner, _ in self.beats) == len(self.names) - 1:
                return self._on_champion(entrant)
        gap = partial(self.ratings.gap, comparisons=self.comparisons)
        values = [self.ratings.rating(who).value for who in range(len(self.names))]
        best, *level = Ranking.of(values, lambda a, b: gap(a, b).low > 0).contenders
        if level:
            names = joined([self.names[who] for who in (best, *level)])
            has_others = len(level) + 1 < len(self.names)
            rest = "; each of the others rates below one of them" if has_others else ""
            return f"No clear winner: the ratings of {names} are {EQUAL}{rest}."
        second, *_ = others = [other for other in self.ranking if other != best]
        sentence = (
            f"{self.names[best]} rates highest, {gap(best, second)} points above "
            f"{self.names[second]}"
        )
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
        chances = []
        if self.chances:
            each = [f"{self.names[who]} wins {self.chances[who]}" for who in self.ranking]
            chances = [f"On its own, {joined(each)}."]
        return [self._on_the_best(), *chances, *(rings or self._on_misfit())]

    def warnings(self) -> list[str]:
        """Warn if one group never beat another, since the gap between them then has no bound."""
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
