"""The PettingZoo environment."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from typing import Any, ClassVar, Unpack

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from holdem_env.arrays import Array
from holdem_env.earlier import release_1
from holdem_env.engine.state import NOBODY
from holdem_env.envs.actions import (
    Actions,
    action_space,
    from_continuous,
    is_continuous,
)
from holdem_env.envs.observations import (
    Observation,
    instead_of,
    observation_kind,
    observation_space,
)
from holdem_env.envs.options import EnvOptions, OnHand, OnIllegal, RuleOptions, substitutes
from holdem_env.envs.spaces import state_box
from holdem_env.envs.starts import StartOptions, check_seats, read_start
from holdem_env.envs.text import action_from_text, text_space
from holdem_env.errors import HoldemError, IllegalAction
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.session import Game
from holdem_env.game.session_rules import session_rules
from holdem_env.game.start import Start
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import RENDER_MODES, check_render_mode, render
from holdem_env.table.config import TableLike

_ENDLESS, _FOREVER = 2**63, repeat(None)  # counting down from such a number is slow
_ONLY_ROW = np.zeros(1, np.int64)


class HoldemEnv(AECEnv):
    """Texas Hold'em as a PettingZoo AEC environment. `help(holdem_env.env)` lists the options."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "holdem_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }
    _start: Start | None = None
    _continuous = _text = False
    _kind: Observation = "vector"

    @spelled_out(passed_to=session_rules)
    def __init__(
        self,
        table: TableLike = "no-limit",
        *,
        observation: Observation = "vector",
        actions: Actions = "discrete",
        start: StartOptions | None = None,
        keep_seats: bool = False,
        on_illegal: OnIllegal = "raise",
        on_hand: OnHand | None = None,
        render_mode: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> None:
        super().__init__()
        rules = session_rules(table, **options)
        self._game = Game(rules)
        self.table = self._game.table
        self._start = read_start(start, rules)
        check_seats(self._start, self.table)
        self._substitutes = substitutes(on_illegal)
        self._on_hand, self._continuous = on_hand, is_continuous(actions)
        self._keep_seats, self._kind = keep_seats, observation_kind(observation, actions)
        self._text = observation == "text"
        self.render_mode = check_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(self.table.num_players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.agents: list[str] = []
        self._work_out_ahead()
        self.state_space = state_box(self.table)
        self.action_spaces = {agent: self._action_space() for agent in self._seats}
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}

    def _action_space(self) -> Any:
        return text_space() if self._text else action_space(self.table, self._continuous)

    def _observation_space(self) -> Any:
        if self._text:
            return text_space()
        parts: dict[str, Any] = {"observation": observation_space(self.table, self._kind)}
        if not self._continuous:
            parts["action_mask"] = spaces.Box(0, 1, (self.table.num_actions,), np.int8)
        return spaces.Dict(**parts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(release_1.env_state(state))
        self._work_out_ahead()

    def _work_out_ahead(self) -> None:
        self._usual = self._seat(self.table.starting_stacks)
        self._one_hand = self._game.rules.one_hand

    def observation_space(self, agent: str) -> Any:
        """A dict of the `observation` and, for numbered actions, the `action_mask`. Or a text."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """0 folds, 1 checks or calls, and the rest raise by the table's `raise_sizes`.

        A continuous action is three numbers. It raises if the second is above 0, by (1 + x) /
        (1 - x) pots where x is the third. Else it calls if the first is above 0, or else folds.
        """
        return self.action_spaces[agent]

    @property
    def hand(self) -> Hand:
        """The hand in play, with every card. Read it, but act through `step`."""
        try:
            return self._game.hand
        except AttributeError:
            raise HoldemError("call reset() before using the environment") from None

    def _seat(self, stacks: Sequence[int]) -> tuple[list[str], dict[str, float], dict[str, bool]]:
        """The agents that have chips, with a 0 and a False for each."""
        agents = list(compress(self.possible_agents, stacks))
        return agents, dict.fromkeys(agents, 0.0), dict.fromkeys(agents, False)

    def reset(self, seed: int | None = None, options: StartOptions | None = None) -> None:
        """Starts an episode: afresh from a seed, or else with the next cards and button.

        `options` may fix the first hand's `hole_cards`, `board`, `button` and `stacks`, as `Hand`
        takes them, or give a `hand` to go on from. They replace the environment's own `start`.
        """
        start = self._start
        if options is not None or start is not None:
            start = read_start(options, self._game.rules, start)
            check_seats(start, self.table)
        hand = self._game.reset(seed, start)
        agents, zeros, falses = self._usual if start is None else self._seat(hand.starting_stacks)
        self.agents = agents.copy()
        self.rewards, self._cumulative_rewards = zeros.copy(), zeros.copy()
        self.terminations, self.truncations = falses.copy(), falses.copy()
        self.infos: dict[str, dict[str, Any]] = {}
        for agent in agents:  # a comprehension costs Python 3.11 a call
            self.infos[agent] = {}
        self.agent_selection = self.possible_agents[hand._actor]
        self._paid = False
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Any:
        """What the agent sees, at any time. Its mask is all 0 out of turn."""
        if agent not in self._seats:
            raise HoldemError(f"{agent!r} is not one of {self.possible_agents}")
        return self._seen(self._seats[agent])

    def _seen(self, seat: int) -> Any:
        if self._text:
            return str(self.hand.view(seat))
        seen = self.hand.observe(seat)
        if self._kind != "vector":
            seen["observation"] = instead_of(seen["observation"], self.hand, seat, self._kind)
        # Every continuous action is legal, and PettingZoo would sample by a mask if it saw one.
        return {"observation": seen["observation"]} if self._continuous else seen

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward since it acted, both end flags and info."""
        if not self.agents:
            raise HoldemError("no episode is in progress; call reset()")
        agent = self.agent_selection
        look = (
            self._seen if self._continuous or self._kind != "vector" else self._game.hand._observe
        )
        return (
            look(self._seats[agent]) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def state(self) -> Array:
        """Seat 0's observation, then each seat's hole cards: the input of a central critic."""
        return self.hand.state()

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """Yields the agent whose step is due, until the episode is over."""
        if not self._game.hands_dealt:
            raise HoldemError("call reset() before using the environment")
        for _ in _FOREVER if max_iter >= _ENDLESS else range(math.ceil(max_iter)):
            if not self.agents:
                return
            yield self.agent_selection

    def step(self, action: Action | Array | str | None) -> None:
        """Plays the selected agent's number, RaiseTo or words; None once its episode has ended."""
        if not self.agents:
            raise HoldemError("no episode is in progress; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise IllegalAction(f"{agent}'s episode is over, so the only legal action is None")
            self._retire(agent)
            return
        hand, info = self._game.hand, {}
        try:
            if self._continuous:
                (number,), (amount,) = from_continuous(hand._record, _ONLY_ROW, [action])
                action = RaiseTo(int(amount)) if amount else number if number >= 0 else action
            elif self._text:
                action = action_from_text(hand, hand._actor, action)
            hand.step(action)  # type: ignore[arg-type]
        except IllegalAction as error:
            if not self._substitutes:
                raise
            hand.check_or_fold()
            info = {"illegal_action": True} | ({"refusal": str(error)} if self._text else {})
        self.infos[agent] = info
        self._cumulative_rewards[agent] = 0.0
        if hand._actor == NOBODY:
            self._end_hand()
        else:
            if self._paid:
                self.rewards, self._paid = dict.fromkeys(self.agents, 0.0), False
            self.agent_selection = self.possible_agents[hand._actor]
        if self.render_mode == "human":
            self.render()

    def _pay(self, rewards: Sequence[float]) -> None:
        self.rewards, self._paid = {}, True
        for agent in self.agents:
            reward = self.rewards[agent] = rewards[self._seats[agent]]
            self._cumulative_rewards[agent] += reward

    def _end_hand(self) -> None:
        hand = self._game.hand
        if self._one_hand:
            self._pay(self._game.big_blinds_won)
            self.terminations = dict.fromkeys(self.agents, True)
            self.agent_selection = self.agents[0]
        else:
            self._carry_on()
        if self._on_hand is not None:
            self._on_hand(hand)

    def _carry_on(self) -> None:
        """Ends a hand of a longer episode: busted players leave and the rest are dealt in."""
        game = self._game
        closed = game.close()
        self._pay(closed.rewards.tolist())
        for agent in self.agents:
            seat = self._seats[agent]
            # The next deal replaces the table, so this is the only look at the showdown.
            last_hand = self._seen(seat) if self._text else self._seen(seat)["observation"]
            self.infos[agent] = self.infos[agent] | {"last_hand": last_hand}
            if seat in game.places:
                self.terminations[agent] = True
                self.infos[agent]["place"] = game.places[seat]
            elif closed.truncated:
                self.truncations[agent] = True
        if not closed.over:
            if self.render_mode == "human":
                self.render()
            game.deal(closed)
        self._select()

    def _select(self) -> None:
        """Agents whose episode has ended take their last step first, or with `keep_seats` last."""
        for agent in () if self._keep_seats and self._game.hand._actor != NOBODY else self.agents:
            if self.terminations[agent] or self.truncations[agent]:
                self.agent_selection = agent
                return
        self.agent_selection = self.possible_agents[self._game.hand._actor]

    def _retire(self, agent: str) -> None:
        self.agents.remove(agent)
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.rewards, self._paid = {}, False
        for other in self.agents:
            self.rewards[other] = 0.0
        if self.agents and self._one_hand:
            self.agent_selection = self.agents[0]
        elif self.agents:
            self._select()

    def render(self) -> Any:
        """Draws the table as the selected agent sees it."""
        hand = self.hand
        return render(hand.view(self._seats[self.agent_selection]), self.render_mode)

    def close(self) -> None:
        """The environment holds no resources."""


raw_env = HoldemEnv


@spelled_out(passed_to=HoldemEnv)
def env(table: TableLike = "no-limit", **options: Unpack[EnvOptions]) -> HoldemEnv:
    """The PettingZoo environment, in which every seat is yours: `player_0` onward.

    An episode is one hand, and a reward is the net chips in big blinds. The environment checks
    order and legality itself, so it needs no wrapper.

    >>> game = env("no-limit", num_players=3)
    >>> game.reset(seed=0)
    >>> game.step(0)  # folds; 1 checks or calls, and 2 onward or RaiseTo(n) raise
    >>> game.agent_selection
    'player_0'

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
        observation: "vector", "features", "tokens", or "text", whose actions are words too.
        actions: "discrete" numbers, or "continuous": three from -1 to 1, for any bet size.
        hands: Makes an episode up to this many hands, with stacks carried over.
        freeze_out: Makes an episode last until one player has every chip.
        blind_schedule: A freeze-out's levels: {"small_blind": 1, "big_blind": 2, "hands": 10}.
        prizes: Makes it a freeze-out whose only reward is the prize for one's place: [65, 35].
        icm: Pays each hand its change in a player's expected prize instead (the ICM value).
        start: The `options` of each `reset` that is given none.
        keep_seats: Delays a busted player's last step to the end of the episode.
        all_in_ev: Pays an all-in its expected value, over 64 boards or the number given.
        on_illegal: "raise" raises IllegalAction, and "check_fold" checks or folds instead.
        on_hand: Is called with each finished Hand.
        render_mode: "ansi", "human" or "rgb_array".
    """
    return HoldemEnv(table, **options)
