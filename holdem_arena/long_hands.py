"""The limits on a hand's length, for tables whose rules set none."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from holdem_arena.players.player import Choice, Player
from holdem_env import Hand, HoldemError
from holdem_env.game.events import DECISIONS
from holdem_env.kernels import CALL

MAX_ACTIONS = 20_000
ACPC_ROUND_ACTIONS = 64  # the most that the competition's own programs have room for


def turns_until(done: Callable[[], bool]) -> Iterator[int]:
    """Counts the actions of a hand, or of hands that move in step, and raises past the limit."""
    for turn in itertools.count():
        if done():
            return
        if turn == MAX_ACTIONS:
            raise HoldemError(
                f"a hand has not ended after {MAX_ACTIONS:,} actions, as the agents keep raising "
                "each other; give the table a max_raises, or smaller stacks"
            )
        yield turn


def within_protocol(choice: Choice, hand: Hand, seated: Sequence[Player]) -> Choice:
    """With an ACPC program at the table, a raise is a call once its round could grow too long.

    That is the rule of the competition's dealer, which leaves room for everybody to answer.
    """
    if any(player.speaks_acpc for player in seated):
        kinds = [event.kind for event in hand.events() if event.street == hand.street]
        actions = sum(kind in DECISIONS for kind in kinds)
        if actions + len(seated) > ACPC_ROUND_ACTIONS:
            return Choice(choice.chances, np.where(choice.moves > 0, CALL, choice.moves))
    return choice
