"""A bot that asks a language model. It comes with a stand-in for one, so that you can try

holdem match examples/language_model_bot.py:LanguageModelBot equity --hands 200 \
    --at-once 32 --on-fault check_fold --record hands.phhs

For a real model, write an `async def` from a prompt to its answer that calls your provider, and
give it as `model`, or put it in the place of `stand_in`.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable

from holdem_env import Action, IllegalAction, View, parse_action

INSTRUCTIONS = (
    "Think briefly. Then end with a line such as 'Action: call' or 'Action: raise to 30'."
)


async def stand_in(prompt: str) -> str:
    """Takes its time, raises with a pair in the hole, and otherwise checks or calls."""
    await asyncio.sleep(0.05)
    choices = prompt.partition("You may: ")[2].partition("\n")[0]
    if re.search(r"hold (\w)\w \1\w", prompt) and re.search("raise to|bet", choices):
        return "I have a pair, so I want a larger pot.\nAction: **min raise**"
    return "Nothing special here.\nAction: call"


class LanguageModelBot:
    """Each prompt stands alone, so the bot has no memory and can be in many hands at once."""

    remembers = False

    def __init__(self, model: Callable[[str], Awaitable[str]] = stand_in) -> None:
        self.model = model

    async def act(self, view: View) -> Action:
        prompt = f"{view}\n\n{INSTRUCTIONS}"
        answer = await self.model(prompt)
        try:
            return parse_action(view, answer)
        except IllegalAction as error:  # it says what is legal, so the model gets one more try
            again = f"{prompt}\n\nYou answered:\n{answer}\n\nThat was refused: {error}"
            return parse_action(view, await self.model(again))
