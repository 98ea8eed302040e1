"""PettingZoo's turn-by-turn interface, on the game protocol."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from analysis.tools.watch.narrator import Narrator
from analysis.tools.watch.text import picture_as_text
from sim.basics.errors import InputError
from sim.define.rules import Rules
from sim.parts.records import Array, field_names
from sim.play.match import Match


def _fields(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    """Each field of numbers in a record, however deep, as a flat array."""
    value = np.asarray(value)
    if value.dtype.names is None:
        yield name, value.reshape(-1)
    for inner in field_names(value.dtype):
        yield from _fields(f"{name}.{inner}", value[inner])


def _limits(field: Array) -> tuple[float, float]:
    if field.dtype == bool:
        return 0, 1
    if field.dtype.kind == "f":
        return -np.inf, np.inf
    # gymnasium adds 1 to the top when it samples.
    return np.iinfo(field.dtype).min, min(np.iinfo(field.dtype).max, np.iinfo(np.int64).max - 2)


class GameEnvironment(AECEnv):
    """An agent observes its seat, the table and what only it knows: just what a strategy does."""

    def __init__(self, rules: Rules, seed: int, render_mode: str | None) -> None:
        super().__init__()
        name = f"{rules.game.name.replace('-', '_')}_v{rules.game.version}"
        self.metadata = {
            "name": name,
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.render_mode, self._seed, self._next_deal = render_mode, seed, 0
        self._match = Match(rules, seed)
        self.possible_agents = [f"seat_{seat + 1}" for seat in range(rules.players)]

        fields = self._view(0)
        self._kind = float if any(f.dtype.kind == "f" for f in fields.values()) else np.int64
        lengths = [len(field) for field in fields.values()]
        self.observation_fields = {
            name: slice(int(end) - length, int(end))
            for name, length, end in zip(fields, lengths, np.cumsum(lengths), strict=True)
        }
        """Where each field of the view lies in the observation."""
        limits = np.array([_limits(field) for field in fields.values()], self._kind)
        low, high = np.repeat(limits, lengths, axis=0).T
        moves = rules.game.moves
        self.action_spaces = {agent: spaces.Discrete(moves) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=self._kind),
                action_mask=spaces.Box(0, 1, (moves,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _view(self, seat: int) -> dict[str, Array]:
        table, me = self._match.view(seat)
        return dict([*_fields("seat", np.int8(seat)), *_fields("table", table), *_fields("me", me)])

    def observe(self, agent: str) -> dict[str, Array]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._match.game.moves, np.int8)
        if seat == self._match.seat:
            mask[self._match.legal_moves()] = 1
        numbers = [field.astype(self._kind) for field in self._view(seat).values()]
        return {"observation": np.concatenate(numbers), "action_mask": mask}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, its first deal; without, the next deal."""
        if seed is not None:
            self._seed, self._next_deal = int(seed) % 2**63, 0
        self._match.restart(self._seed, self._next_deal)
        self._next_deal += 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._match.seat]

    def step(self, action: int | None) -> None:
        """An illegal action raises. The only reward is the share of the win, at the end."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or np.shape(action) != () or np.asarray(action).dtype.kind not in "iu":
            raise InputError(f"an action is a move's number, not {action!r}")
        self._match.apply(int(action))
        if self._match.over:
            scores = self._match.standings()
            for seat, agent in enumerate(self.agents):
                self.rewards[agent] = self._match.win_share(seat)
                self.terminations[agent], self.infos[agent] = True, {"score": scores[seat]}
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[self._match.seat]
        if self.render_mode == "human":
            self.render()

    def describe(self, action: int) -> str:
        """A legal action in words."""
        return Narrator(self._match, None).words(int(action))

    def render(self) -> str | None:
        """The table with everything open."""
        narrator = Narrator(self._match, None)
        text = picture_as_text(narrator.picture(narrator.now().position), self.possible_agents)
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""
