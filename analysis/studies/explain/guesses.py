"""Proposes tips, from the decisions at which the strong player would have moved otherwise.

A guess only says where the two players differ. Whether following it wins games is found by playing.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from meeplesim._src.analysis.studies.explain.vocabulary import Condition, Vocabulary, conditions_on
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.move_rules.gauges import kind_gauge
from meeplesim._src.sim.parts.records import Array

MOST_CONDITIONS = 3
_BEAM_WIDTH = 8
_MOST_ALIKE = 2
"""The most guesses that may differ only in their numbers."""
_FEWEST_DECISIONS = 10


Use: TypeAlias = Literal["never", "prefer"]


@dataclass(frozen=True)
class Tip:
    use: Use
    rule: str
    sentence: str


@dataclass(frozen=True)
class Guess:
    use: Use
    kind: str
    conditions: frozenset[Condition]

    @property
    def gauges(self) -> frozenset[str]:
        return frozenset(each.gauge for each in self.conditions)

    @property
    def tip(self) -> Tip:
        conditions = sorted(self.conditions, key=lambda each: each.text)
        rule = self.kind
        sentence = "Never choose " if self.use == "never" else "Always choose "
        sentence += f"“{self.kind.replace('_', ' ')}”"
        if conditions:
            rule += f"({','.join(each.text for each in conditions)})"
            sentence += " if " + " and ".join(each.words for each in conditions)
        return Tip(self.use, rule, sentence + ".")


class _LoggedKind:
    """The logged moves of one kind."""

    def __init__(self, game: Game, vocabulary: Vocabulary, rows: Array) -> None:
        self.kind = vocabulary.kind
        _, self._decision = np.unique(rows["decision"], return_inverse=True)
        self._starts = np.flatnonzero(np.diff(self._decision, prepend=-1))
        self._played = np.flatnonzero(rows["is_played"])
        self._shadows = np.flatnonzero(rows["is_shadows"])
        self.conditions: list[Condition] = []
        for argument in vocabulary.of_move:
            self.conditions += conditions_on(argument, argument.by_move(game)[rows["move"]])
        for place, gauge in enumerate(vocabulary.of_position):
            self.conditions += conditions_on(gauge, rows["readings"][:, place].copy())

    def fitting(self, guess: Guess) -> Array:
        fits = np.ones(len(self._decision), bool)
        for condition in guess.conditions:
            fits &= condition.fits
        return fits

    def z_score(self, use: Use, fits: Array) -> float:
        """Return a z score for whether the rule makes the weak player more like the strong one."""
        by_player = self._decision[self._played[fits[self._played]]]
        by_shadow = self._decision[self._shadows[fits[self._shadows]]]
        if use == "never":
            # A shadow that often differs, for no reason, would support any narrow ban.
            support = len(by_player)
            against = 2 * len(by_shadow)
            changed = len(by_player)
        else:
            is_changed = np.logical_or.reduceat(fits, self._starts)
            is_changed[by_player] = False
            changed = int(is_changed.sum())
            support = int(is_changed[by_shadow].sum())
            against = (changed - support) // 2
        if changed < _FEWEST_DECISIONS:
            return -math.inf
        return (support - against) / math.sqrt(support + against + 1)

    def narrowed(self, guess: Guess) -> Iterator[tuple[Guess, float]]:
        """Yield the guess with each further condition, and its z score."""
        fits = self.fitting(guess)
        count = fits.sum()
        for condition in self.conditions:
            if condition.gauge in guess.gauges:
                continue
            narrower = fits & condition.fits
            if np.count_nonzero(narrower) < count:
                longer = Guess(guess.use, guess.kind, guess.conditions | {condition})
                yield longer, self.z_score(guess.use, narrower)


def _best_distinct(z_scores: dict[Guess, float], count: int) -> list[Guess]:
    """Return the guesses with the best scores, but only a few that read the same gauges."""
    chosen: list[Guess] = []
    alike = Counter[object]()
    for guess in sorted(z_scores, key=lambda each: -z_scores[each]):
        alike[guess.use, guess.kind, guess.gauges] += 1
        is_fresh = alike[guess.use, guess.kind, guess.gauges] <= _MOST_ALIKE
        if is_fresh and len(chosen) < count and z_scores[guess] > -math.inf:
            chosen.append(guess)
    return chosen


class Guesser:
    def __init__(self, game: Game, vocabularies: Sequence[Vocabulary], rows: Array) -> None:
        """Prepare to search `rows`, which is a log from a `ShadowEngine`."""
        kinds = kind_gauge(game).by_move(game)[rows["move"]]
        self._kinds = {
            each.kind: _LoggedKind(game, each, rows[kinds == place])
            for place, each in enumerate(vocabularies)
            if (kinds == place).any()
        }

    def _beam_search(self, logged: _LoggedKind, use: Use) -> list[dict[Guess, float]]:
        """Return the guesses with no condition, with one, and so on, each with its z score."""
        whole = Guess(use, logged.kind, frozenset())
        by_length = [{whole: logged.z_score(use, logged.fitting(whole))}]
        beam = [whole]
        for _ in range(MOST_CONDITIONS):
            longer = dict(each for guess in beam for each in logged.narrowed(guess))
            by_length.append(longer)
            beam = _best_distinct(longer, _BEAM_WIDTH)
        return by_length

    def first_guesses(self, count: int) -> list[Guess]:
        """Return guesses of each kind, use and length in turn, so that rare tips are tried too."""
        groups = [
            [
                each
                for each in _best_distinct(z_scores, count)
                if z_scores[each] > 0 or not each.conditions
            ]
            for logged in self._kinds.values()
            for use in get_args(Use)
            for z_scores in self._beam_search(logged, use)
        ]
        ranked = [(rank, guess) for group in groups for rank, guess in enumerate(group)]
        return [guess for _, guess in sorted(ranked, key=lambda each: each[0])[:count]]

    def neighbours(self, guess: Guess, count: int) -> list[Guess]:
        """The guess with a condition dropped, with another number in one, or with one more."""
        logged = self._kinds[guess.kind]
        found = []
        for condition in sorted(guess.conditions, key=lambda each: each.text):
            others = guess.conditions - {condition}
            found.append(Guess(guess.use, guess.kind, others))
            rivals = [each for each in logged.conditions if each.gauge == condition.gauge]
            rivals.sort(key=lambda each: np.count_nonzero(each.fits != condition.fits))
            found += [Guess(guess.use, guess.kind, others | {each}) for each in rivals[1:4]]
        if len(guess.conditions) < MOST_CONDITIONS:
            found += _best_distinct(dict(logged.narrowed(guess)), count)
        return found[:count]
