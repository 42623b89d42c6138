"""Hold'em in words as an OpenEnv server, to fine-tune a language model by reinforcement learning.

pip install openenv
python examples/openenv_server.py --table no-limit --opponent equity

An episode is a hand, and its reward the big blinds won. Rollouts that reset with one seed get the
same cards, so a method that compares a group of them, such as GRPO, sees play and less luck.
"""

import argparse
from functools import partial
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

from holdem_env import HoldemGymEnv

ILLEGAL_ANSWER = -1.0  # in big blinds, on top of checking or folding


class Answer(Action):
    """What the model said, such as "Action: raise to 6"."""

    message: str


class Prompt(Observation):
    """The hand as the model's seat sees it."""

    prompt: str


class Holdem(Environment):
    """One table for each connection."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, table: str, opponent: str) -> None:
        super().__init__()
        self._game = HoldemGymEnv(table, opponents=opponent, observation="text")
        self._state = State()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **_: Any) -> Prompt:
        text, _info = self._game.reset(seed=seed)
        for _ in range(100):  # the opponent may fold before the model has anything to decide
            text = self._game.reset()[0] if self._game.hand.done else text
        self._state = State(episode_id=episode_id)
        return Prompt(prompt=text)

    def step(self, action: Answer, timeout_s: float | None = None, **_: Any) -> Prompt:
        text, reward, over, _cut, info = self._game.step(action.message)
        self._state.step_count += 1
        if info["illegal_action"]:
            text, reward = f"That was refused: {info['refusal']}\n\n{text}", reward + ILLEGAL_ANSWER
        return Prompt(prompt=text, reward=reward, done=over)

    @property
    def state(self) -> State:
        return self._state


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--table", default="no-limit")
    parser.add_argument("--opponent", default="equity")
    parser.add_argument("--port", type=int, default=8000)
    given = parser.parse_args()
    make = partial(Holdem, given.table, given.opponent)
    app = create_fastapi_app(make, Answer, Prompt, max_concurrent_envs=256)
    uvicorn.run(app, host="127.0.0.1", port=given.port)
