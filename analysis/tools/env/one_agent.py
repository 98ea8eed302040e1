"""Gymnasium's interface: one agent, against strategies in the other seats."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from meeplesim._src.analysis.tools.env.base import MatchEnvironment, move_number
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.run.threads import interruptibly

_FORFEIT = -1.0


class OneAgentEnvironment(MatchEnvironment, gymnasium.Env):
    """The opponents follow the agent round the table. Without a `seat`, it takes each in turn."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        observation: str,
        render_mode: str | None,
        opponents: Sequence[Entrant],
        seat: int | None,
    ) -> None:
        super().__init__(rules, seed, observation, render_mode)
        self.metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}
        self.action_space = gymnasium.spaces.Discrete(rules.game.moves)
        self.observation_space = self._observe.space()
        self._opponents, self._fixed_seat = opponents, seat
        self._seat, self._is_running = 0, False
        # Only users' code can loop for ever, and a thread for each step would cost time.
        self._is_ours = all(each.as_plain_python() == each for each in opponents)

    def _opponents_move(self) -> None:
        match = self._match
        while not match.over and match.seat != self._seat:
            match.apply(match.choose())

    def _seen_after_the_opponents(self) -> Array:
        interruptibly(self._opponents_move, in_python=self._is_ours or self._match.uses_python)
        if self.render_mode == "human":
            self.render()
        return self._observe(self._match, self._seat)

    def action_masks(self) -> Array:
        """Which actions are legal. Once the game is over, none makes a difference."""
        return self._mask(self._seat).astype(bool) | self._match.over

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype("int8"), "seat": self._seat + 1}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """With a seed, its first deal; without, the next deal."""
        super().reset(seed=seed)
        deal, match, players = self._deal(seed), self._match, len(self._seats)
        self._seat = deal % players if self._fixed_seat is None else self._fixed_seat
        wanted = {(self._seat + n) % players: each for n, each in enumerate(self._opponents, 1)}
        seated = {seat: player.entrant.label for seat, player in match.players.items()}
        match.seat_players({s: each for s, each in wanted.items() if seated.get(s) != each.label})
        self._is_running = True
        return self._seen_after_the_opponents(), self._info()

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """The reward is the share of the win, at the end. An illegal action forfeits, with -1."""
        if not self._is_running:
            raise InputError("no game is in progress; call reset")
        move, match = move_number(action), self._match
        if not match.over:  # which it can be before the agent's first turn
            if move not in match.legal_moves():
                self._is_running = False
                info = self._info() | {"illegal": True}
                return self._observe(match, self._seat), _FORFEIT, True, False, info
            match.apply(move)
        seen = self._seen_after_the_opponents()
        self._is_running = not match.over
        reward, info = self._outcome(self._seat) if match.over else (0.0, {})
        return seen, reward, match.over, False, self._info() | info
