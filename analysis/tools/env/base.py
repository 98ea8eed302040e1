"""What the two kinds of environment share."""

from typing import Any

import numpy as np

from meeplesim._src.analysis.output.pictures import picture_as_text
from meeplesim._src.analysis.tools.env.observations import OBSERVATIONS
from meeplesim._src.analysis.tools.watch.narrator import Narrator
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.match import Match


def move_number(action: Any) -> int:
    if action is None or np.shape(action) != () or np.asarray(action).dtype.kind not in "iu":
        raise InputError(f"an action is a move's number, not {action!r}")
    return int(action)


class MatchEnvironment:
    """One match, dealt again and again."""

    def __init__(self, rules: Rules, seed: int, observation: str, render_mode: str | None) -> None:
        self.render_mode, self._seed, self._next_deal = render_mode, seed, 0
        self._match = Match(rules, seed)
        self._seats = [f"seat_{seat + 1}" for seat in range(rules.players)]
        self._observe = OBSERVATIONS[observation](self._match)
        self.observation_fields: dict[str, slice] = self._observe.fields
        """Where each field of the view lies in the observation."""

    def _deal(self, seed: int | None) -> int:
        """With a seed, its first deal; without, the next deal. Returns the deal's number."""
        if seed is not None:
            self._seed, self._next_deal = int(seed) % 2**63, 0
        self._match.restart(self._seed, self._next_deal)
        self._next_deal += 1
        return self._next_deal - 1

    def _mask(self, seat: int) -> Array:
        mask = np.zeros(self._match.game.moves, np.int8)
        if seat == self._match.seat:
            mask[self._match.legal_moves()] = 1
        return mask

    def _outcome(self, seat: int) -> tuple[float, dict[str, Any]]:
        """The seat's share of the win, and its final score."""
        return self._match.win_share(seat), {"score": self._match.standings()[seat]}

    def describe(self, action: int) -> str:
        """A legal action in words."""
        return Narrator(self._match, None).words(int(action))

    def render(self) -> str | None:
        """The table with everything open."""
        narrator = Narrator(self._match, None)
        text = picture_as_text(narrator.picture(narrator.now().position), self._seats)
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""
