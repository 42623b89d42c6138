"""Session: a person in seat 0 against agents, hand after hand, with stacks reset for each."""

import secrets
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from holdem_cli.study.decision import Choice
from holdem_cli.table.opponent import Opponent
from holdem_cli.table.timeline import Timeline
from holdem_env import Action, Hand, HoldemError, IllegalAction, RaiseTo, TableConfig
from holdem_env.files import write_atomically
from holdem_env.histories import to_phh
from holdem_env.histories.phh_writer import numbered
from holdem_env.limits import MAX_CHIPS
from holdem_env.table.sizes import RaiseSize

PERSON, PERSON_NAME = 0, "You"
# With deep stacks and no cap, two agents could raise each other for days.
MOST_ACTIONS = 500


class Session:
    """Deals the first hand at once. Call `act` or `advance` until `hand` is done, then `deal`.

    `adviser` gives the hints, and `out` is a file to which the hands are saved after each one.

    Moves are made one at a time. Other threads may read the session while they hold `lock`, which
    is never held while an agent thinks. `hand` is replaced at each action, and never changed.
    """

    def __init__(
        self,
        table: TableConfig,
        opponents: Sequence[Opponent],
        adviser: Opponent,
        seed: int | None = None,
        out: Path | None = None,
    ) -> None:
        self.table, self.adviser, self._out = table, adviser, out
        self.names = [PERSON_NAME, *(opponent.name for opponent in opponents)]
        self._opponents = dict(enumerate(opponents, start=1))
        # Apart, so that a seed deals the same cards however the hands are played.
        self._deals, self._moves = np.random.default_rng(seed).spawn(2)
        self.finished: list[str] = []  # each hand as a section of PHH
        self.winnings = [0] * table.num_players
        self.curve = [0]
        self.key = secrets.token_hex(4)  # tells it from an earlier session on the same port
        self.number = 0
        self.lock = threading.Lock()
        self._remarks: list[str] = []
        for opponent in opponents:
            opponent.player.reset()
            self._remarks += opponent.remarks("reset")
        self._deal()

    def _deal(self) -> None:
        button = self.number % self.table.num_players
        hand = Hand(self.table, int(self._deals.integers(2**63)), button=button)
        self._tell_end(hand)
        with self.lock:
            self.hand, self.timeline = hand, Timeline(hand, self.names, [PERSON])
            self.number += 1
            self._decisions = 0
            if hand.done:
                self._finish()

    def deal(self) -> None:
        """Deals the next hand, once this one is over."""
        if not self.hand.done:
            raise IllegalAction("the hand is still in play")
        self._deal()

    @property
    def opponent_to_act(self) -> bool:
        """Whether the hand waits for `advance`."""
        return self.hand.actor not in (PERSON, None)

    def act(self, action: Action) -> None:
        """Plays the person's action. An illegal one raises and changes nothing."""
        if self.hand.actor != PERSON:
            raise IllegalAction("it is not your turn")
        if isinstance(action, RaiseTo) and action.amount > MAX_CHIPS:
            raise IllegalAction(f"a raise may be to {MAX_CHIPS:,} at most")
        self._play(action)

    def advance(self) -> None:
        """Plays one opponent's action. One that fails checks or folds."""
        if not self.opponent_to_act:
            raise IllegalAction("no opponent is to act")
        assert self.hand.actor is not None
        opponent = self._opponents[self.hand.actor]
        action = opponent.choose(self.hand).draw(self._moves)
        self._remarks += opponent.remarks()
        too_long = isinstance(action, RaiseTo) and self._decisions >= MOST_ACTIONS
        self._play(1 if too_long else action)

    def _play(self, action: Action) -> None:
        hand = self.hand.copy()
        hand.step(action)
        self._tell_end(hand)
        with self.lock:
            self.hand = hand
            self._decisions += 1
            if hand.done:
                self._finish()
            self.timeline.update(hand, "; ".join(self._remarks))
        self._remarks = []

    def _tell_end(self, hand: Hand) -> None:
        for seat, opponent in self._opponents.items() if hand.done else ():
            opponent.player.hand_over(hand, seat)
            self._remarks += opponent.remarks("hand_over")

    def _finish(self) -> None:
        self.finished.append(numbered(self.number, to_phh(self.hand, self.names, PERSON)))
        for seat, chips in enumerate(self.hand.payoffs or ()):
            self.winnings[seat] += chips
        self.curve.append(self.winnings[PERSON])
        if self._out is not None:
            try:
                write_atomically(self._out, self.history())
            except HoldemError as error:
                self._remarks.append(str(error))

    def raise_amount(self, size: RaiseSize) -> int | None:
        """The legal raise nearest to a fraction of the pot, if there is one."""
        action = self.hand.legal_actions([size]).get(2)
        return action.amount if isinstance(action, RaiseTo) else None

    def hint(self, hand: Hand | None = None) -> list[Choice]:
        """What the adviser would do with the person's cards, now or in a `hand` read earlier."""
        hand = hand or self.hand
        if hand.actor != PERSON:
            raise HoldemError("a hint is given only on your turn")
        return self.adviser.advice(hand)

    def history(self) -> str:
        """The finished hands as PHH, with only the cards that the person saw."""
        return "".join(self.finished)

    def close(self) -> None:
        """Ends the agents' processes."""
        for opponent in (*self._opponents.values(), self.adviser):
            opponent.close()
