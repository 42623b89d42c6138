"""`observation="text"`: a seat is told `str(view)`, and answers in words."""

import string
from typing import Any

from gymnasium.spaces import Text

from holdem_env.game.actions import Action
from holdem_env.game.answers import MAX_ANSWER_CHARACTERS, parse_action
from holdem_env.game.hand import Hand


def text_space() -> Text:
    """That of observations and of actions. An answer may have other characters too."""
    return Text(MAX_ANSWER_CHARACTERS, min_length=0, charset=string.printable)


def action_from_text(hand: Hand, seat: int, answer: Any) -> Action:
    """Raises IllegalAction. A hand that needs no choice takes any answer for its one check."""
    return 1 if hand.done or hand._forced else parse_action(hand.view(seat), answer)
