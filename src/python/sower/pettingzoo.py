"""Any ruleset as a PettingZoo environment. It needs the extra `sower[pettingzoo]`."""

import operator
import random
from typing import Any

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers.order_enforcing import OrderEnforcingWrapper
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"{missing}; install Sower with its extra `pettingzoo`", name=missing.name) from None

from sower import Game, RequestError
from sower.studies import Rules

Observation = dict[str, Any]


class SowerEnv(AECEnv[str, Observation, Any]):  # type: ignore[misc, unused-ignore]
    """Agents take turns as the rules say, and lots are drawn for them. `game` is the game in progress.

    A win is worth 1 and a loss -1. An episode is truncated after `max_moves` moves.
    """

    metadata = {"name": "sower_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, game: Rules, *, max_moves: int = 2000, render_mode: str | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call, unused-ignore]
        if render_mode not in (None, "ansi", "human"):
            raise RequestError(f'`render_mode` must be None, "ansi" or "human", not {render_mode!r}')
        if max_moves < 1:
            raise RequestError(f"`max_moves` must be 1 or more, not {max_moves}")
        self._start = game.copy() if isinstance(game, Game) else Game(game)
        self._lots, self._moves_left = random.Random(), max_moves
        self.game, self.max_moves, self.render_mode = self._start.copy(), max_moves, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.ruleset.players)]
        self._actions, features = len(self.game.ruleset.actions), len(self.game.features())
        # A counter may hold any 32-bit number.
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-(2.0**31), 2.0**31, (features,), np.float32),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(self._actions) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._lots.seed(operator.index(seed))
        position = (options or {}).get("position")
        self.game = self._start.copy() if position is None else Game(self._start.ruleset, position)
        self._moves_left, self.agents = self.max_moves, list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._come_to_a_choice()

    def observe(self, agent: str) -> Observation:
        mask = np.zeros(self._actions, np.int8)
        if agent == self.possible_agents[self.game.player]:
            mask[self.game.legal_actions()] = 1
        return {"observation": self.state(), "action_mask": mask}

    def state(self) -> Any:
        return np.array(self.game.features(), np.float32)

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.play_action(action)
        self._moves_left -= 1
        self._come_to_a_choice()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode != "human":
            return str(self.game)
        print(self.game)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _come_to_a_choice(self) -> None:
        """Draws any lots, and ends the episode if the game is over or too long."""
        while self.game.is_chance and self._moves_left > 0:
            self.game.play(self._lots.choice(self.game.moves()))
            self._moves_left -= 1
        self.agent_selection = self.possible_agents[self.game.player]
        if outcome := self.game.outcome:
            winners = (outcome["winner"], outcome.get("partner"))
            for seat, agent in enumerate(self.agents):
                if outcome["kind"] in ("win", "loss"):
                    self.rewards[agent] = 1.0 if seat in winners else -1.0
                self.terminations[agent], self.infos[agent] = True, {"outcome": outcome}
            self._accumulate_rewards()
        elif self._moves_left == 0:
            self.truncations = dict.fromkeys(self.agents, True)


def env(game: Rules, *, max_moves: int = 2000, render_mode: str | None = None) -> AECEnv[str, Observation, Any]:
    """An environment for a game, in PettingZoo's usual wrapper, which refuses calls that come before `reset`."""
    return OrderEnforcingWrapper(SowerEnv(game, max_moves=max_moves, render_mode=render_mode))
