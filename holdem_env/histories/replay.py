"""Replay: one hand of a file, and what came of playing it through the engine."""

import contextlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Literal

from holdem_env.cards.notation import card_names
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.game.hand import Hand
from holdem_env.histories.playback import Playback
from holdem_env.histories.results import checked_winnings, could_be_paid
from holdem_env.histories.script import Mismatch, Script, Unsupported
from holdem_env.histories.showdown import Showdown, pay, play_out


def _plainly_right(playback: Playback) -> list[int] | None:
    """The payoffs, if the file records just the engine's. That spares most hands a longer check."""
    script = playback.script
    simple = script.winnings is None and not (script.flaw or script.reruns or script.mucks)
    if simple and playback.finished and script.payoffs == (payoffs := playback.hand._net()):
        return payoffs
    return None


class Replay:
    """One hand of a file. Seat 0 is the file's first player, and the last seat has the button.

    `status` is "matched" if every action is legal and any recorded result is the engine's,
    "mismatched" if not, and "skipped" if the engine cannot tell. `reason` says why, and `action`
    names the action at fault. `checked` is whether a recorded result was compared. `payoffs` are
    the net chips of a matched hand, after its `rake`, or None where the file leaves its end open.
    `runs` counts the boards that were dealt. `name` is the hand's name or number in the file at
    `path`, and `line` the line where it starts.
    """

    # Also the values of a Replay that was pickled before it had them.
    path: Path | None = None
    rake = 0
    runs = 1
    _won: list[int] | None = None  # by seat, where that is not what the engine paid

    def __init__(self, name: str, line: int, parse: Callable[[], Script]) -> None:
        self.name = name
        self.line = line
        self.status: Literal["matched", "mismatched", "skipped"] = "matched"
        self.reason = ""
        self.action: str | None = None
        self.checked = False
        self.payoffs: list[int] | None = None
        self._script: Script | None = None
        try:
            self._script = parse()
            self._check(self._script)
        except HoldemError as error:
            self.status = "skipped" if isinstance(error, Unsupported) else "mismatched"
            self.reason = str(error)
            if isinstance(error, Mismatch):
                self.action, self._script = error.action, self._script or error.script

    def _check(self, script: Script) -> None:
        playback, certain = play_out(script)
        if payoffs := _plainly_right(playback):
            self.checked, self.runs = True, 1
            self.payoffs, self.rake = payoffs, -sum(payoffs)
            return
        recorded = script.winnings is not None or script.payoffs is not None
        last = f"the result after {script.steps[-1]}" if script.steps else "the result"
        if not playback.finished:
            self._check_unfinished(playback, recorded, last)
            return
        hand, showdown = playback.hand, Showdown(playback)
        try:
            won = checked_winnings(showdown)
        except Mismatch as mismatch:
            if certain or not could_be_paid(hand, script):
                raise Mismatch(str(mismatch), last) from None
            raise Unsupported("the result depends on cards that the file does not give") from None
        if script.flaw:
            raise Mismatch(script.flaw, last)
        self.checked, self.runs = recorded, len(showdown.boards)
        if certain or recorded:
            if won != hand._by_seat("won"):
                self._won = won
                pay(hand, won)
            self.payoffs, self.rake = hand.payoffs, hand.pot - sum(won)

    @staticmethod
    def _check_unfinished(playback: Playback, recorded: bool, last: str) -> None:
        """A hand may stop early, but then the only result it can have is the chips put in."""
        hand, script = playback.hand, playback.script
        if not recorded or (script.payoffs is None and not any(script.winnings or ())):
            return
        put_in = [net - won for net, won in zip(hand._net(), hand._by_seat("won"), strict=True)]
        if script.payoffs != put_in:
            due = "board cards are due" if hand.done else f"{script.label(hand._actor)} is to act"
            raise Mismatch(f"a result is recorded, but the actions stop while {due}", last)

    @property
    def players(self) -> tuple[str, ...]:
        """The names by seat: the file's, or else p1 onward. Empty if the hand cannot be read."""
        return self._script.players if self._script else ()

    @property
    def known(self) -> tuple[bool, ...]:
        """By seat, whether the file gives its cards. The others' are dealt at random."""
        script = self._script
        return tuple(map(script.knows, range(len(script.stacks)))) if script else ()

    @property
    def known_board(self) -> tuple[str, ...]:
        """The cards of the first board that the file gives. Any others are dealt at random."""
        board = self._script.board if self._script else []
        return card_names(card for card in board if card != UNKNOWN)

    @property
    def chip(self) -> Decimal:
        """The file's money that one chip stands for."""
        return self._script.chip if self._script else Decimal(1)

    def hands(self) -> Iterator[Hand]:
        """The hand at its start and after every action, as far as those are legal."""
        if self._script is None:
            return
        playback = Playback(self._script)
        played = -1
        with contextlib.suppress(Mismatch):
            for _ in playback.decisions():
                played = playback.hand._logged
                yield playback.hand.copy()
        if self._won is not None:
            pay(playback.hand, self._won)
        if playback.hand._logged > played:
            yield playback.hand

    def __repr__(self) -> str:
        return f"<Replay {self.name!r} {self.status}{self.reason and ': '}{self.reason}>"
