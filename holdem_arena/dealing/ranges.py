"""A heads-up hand with a range player in it, whose luck is taken out by full AIVAT."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from holdem_arena.players.player import Choice, Player, move_of
from holdem_arena.players.trusted import TrustedPlayer
from holdem_arena.variance.aivat import Aivat
from holdem_env import Hand, PublicState
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.game.actions import action_of
from holdem_env.game.protocols import is_policy, is_range_player
from holdem_solver.ranges.asking import Play
from holdem_solver.tree.nodes import Node


def open_ranges(players: Sequence[Player], unsteady: Sequence[int]) -> list[TrustedPlayer]:
    """The players that are to be asked about every holding: none, unless one is a range player."""
    found = [
        player
        for number, player in enumerate(players)
        if isinstance(player, TrustedPlayer) and player.has_range and number not in unsteady
    ]
    plays_ranges = any(is_range_player(p.agent) and not is_policy(p.agent) for p in found)
    return found if len(players) == 2 and plays_ranges else []


class RangeHand:
    """Asks the `opened` players about every holding, and the other as usual."""

    def __init__(
        self, hand: Hand, seated: Sequence[Player], opened: list[TrustedPlayer], seed: int
    ) -> None:
        self._hand, self._seated = hand, seated
        self._opened = [next((p for p in opened if p is each), None) for each in seated]
        self._trackers = [each.tracker() if each else None for each in self._opened]
        solved = [getattr(p.agent, "opponent_values", None) if p else None for p in self._opened]
        self._aivat = Aivat(hand, self._trackers, solved, np.random.default_rng(seed % 2**64))
        self._end = Node.root(PublicState(hand), lambda _: ())

    def choose(self, seat: int) -> Choice:
        """With a row of chances for each holding."""
        if (player := self._opened[seat]) and (tracker := self._trackers[seat]):
            with player.blamed():
                play = tracker.play(PublicState(self._hand))
            return Choice(np.transpose(list(play.values())), np.array([list(map(move_of, play))]))
        chances, moves = self._seated[seat].choose(self._hand)
        return Choice(chances.repeat(len(HOLDINGS), axis=0), moves)

    def own_row(self, seat: int, choice: Choice) -> Choice:
        """The choice for the cards that the seat has."""
        return Choice(choice.chances[[self._aivat.holdings[seat]]].copy(), choice.moves)

    def step(self, choice: Choice, move: int) -> None:
        """Plays the move that was drawn."""
        play: Play = defaultdict(lambda: np.zeros(len(HOLDINGS)))
        for each, chances in zip(choice.moves[0].tolist(), choice.chances.T, strict=True):
            if chances.any():
                play[action_of(each)] += chances
        self._aivat.step(self._hand, play, action_of(move))
        self._end = self._end.after(action_of(move))

    def result(self) -> Array:
        """Each seat's corrected chips, once the hand is over."""
        by_seat = dict(zip(self._end.seats, self._end.payoffs, strict=True))
        return self._aivat.result([by_seat[0], by_seat[1]])
