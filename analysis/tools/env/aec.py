"""PettingZoo's turn-by-turn interface, on the game protocol."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from meeplesim._src.analysis.tools.env.base import MatchEnvironment, move_number
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.records import Array


class GameEnvironment(MatchEnvironment, AECEnv):
    """An agent observes its seat, the table and what only it knows: just what a strategy does."""

    def __init__(self, rules: Rules, seed: int, observation: str, render_mode: str | None) -> None:
        super().__init__(rules, seed, observation, render_mode)
        self.metadata = {
            "name": f"{rules.game.name.replace('-', '_')}_v{rules.game.version}",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.possible_agents, moves = list(self._seats), rules.game.moves
        self.action_spaces = {agent: spaces.Discrete(moves) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._observe.space(), action_mask=spaces.Box(0, 1, (moves,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        seat = self.possible_agents.index(agent)
        return {"observation": self._observe(self._match, seat), "action_mask": self._mask(seat)}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, its first deal; without, the next deal."""
        self._deal(seed)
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
        self._match.apply(move_number(action))
        if self._match.over:
            for seat, agent in enumerate(self.agents):
                self.rewards[agent], self.infos[agent] = self._outcome(seat)
                self.terminations[agent] = True
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[self._match.seat]
        if self.render_mode == "human":
            self.render()
