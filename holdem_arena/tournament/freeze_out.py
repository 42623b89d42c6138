"""One freeze-out: hands until a player has all the chips."""

from collections.abc import Callable, Sequence

import numpy as np

from holdem_arena.dealing.schedule import secret_number
from holdem_arena.long_hands import turns_until
from holdem_arena.players.player import Player
from holdem_env import Hand
from holdem_env.game.session import Game


def _play_hand(hand: Hand, seated: Sequence[Player], rng: np.random.Generator) -> None:
    for _ in turns_until(lambda: hand.done):
        assert hand.actor is not None
        hand.step(seated[hand.actor].choose(hand).draw(rng))
    for seat, chips in enumerate(hand.starting_stacks):
        if chips:
            seated[seat].hand_over(hand, seat)


def play_freeze_out(
    game: Game,
    seated: Sequence[Player],
    rng: np.random.Generator,
    record: Callable[[Hand], object] | None = None,
    secret: bytes | None = None,
) -> list[int]:
    """Each seat's place. With a `secret`, each later hand has a seed of its own from that."""
    for player in seated:
        player.reset()
    hand = game.reset(first := int(rng.integers(2**63)))
    while True:
        _play_hand(hand, seated, rng)
        if record:
            record(hand)
        if (closed := game.close()).over:
            return [game.places[seat] for seat in range(len(seated))]
        hand = game.deal(closed, secret_number(secret, first, game.hands_dealt) if secret else None)
