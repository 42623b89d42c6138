"""Replay: one hand of a file, and what came of playing it through the engine."""

import contextlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from operator import sub
from pathlib import Path
from typing import Literal

from holdem_env.cards.notation import CARD_NAMES, card_names
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.game.hand import Hand
from holdem_env.histories.awards import pay
from holdem_env.histories.playback import Playback
from holdem_env.histories.results import checked_winnings, could_be_paid
from holdem_env.histories.script import Mismatch, Origin, Script, Unsupported
from holdem_env.histories.showdown import Showdown, play_out


def _plainly_right(playback: Playback) -> list[int] | None:
    """The payoffs, if the file records just the engine's. That spares most hands a longer check."""
    script = playback.script
    simple = script.winnings is None and not (script.flaw or script.reruns or script.mucks)
    if simple and playback.finished and script.payoffs == (payoffs := playback.hand._net()):
        return payoffs
    return None


class Replay:
    """One hand of a file. Seat 0 is the file's first player, and the last seat has the button.

    Attributes:
        status: "matched" if every action is legal and any recorded result is the engine's,
            "mismatched" if not, and "skipped" if the engine cannot tell.
        reason: Why it is not matched. `action` names the action at fault.
        checked: Whether a recorded result was compared.
        payoffs: The net chips that the cards gave, after the `rake`. None unless the hand is
            matched and its end is known.
        runs: The boards that were dealt.
        duplicate: Whether it is a site's hand that has been read before.
        name: Its name or number in the file at `path`, where it starts on `line`.
    """

    # Also the values of a Replay that was pickled before it had them.
    path: Path | None = None
    rake = 0
    runs = 1
    duplicate = False
    _won: list[int] | None = None  # by seat, where that is not what the engine paid
    _net: list[int] | None = None  # by seat, where somebody cashed out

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
            if script.taken_home:
                home = (script.taken_home.get(seat, chips) for seat, chips in enumerate(won))
                self._net = list(map(sub, home, hand.committed))

    @staticmethod
    def _check_unfinished(playback: Playback, recorded: bool, last: str) -> None:
        """A hand may stop early, but then the only result it can have is the chips put in."""
        hand, script = playback.hand, playback.script
        if not recorded or (script.payoffs is None and not any(script.winnings or ())):
            return
        if script.payoffs != [-chips for chips in hand.committed]:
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
    def other_boards(self) -> list[tuple[str, ...]]:
        """The further boards of a hand that was run more than once; "??" is not given."""
        if not self._script or self.runs < 2:
            return []
        board, cards = self._script.board, self._script.reruns
        due = len(cards) // (self.runs - 1)
        boards = (board[: 5 - due] + cards[at : at + due] for at in range(0, len(cards), due))
        return [tuple("??" if c == UNKNOWN else CARD_NAMES[c] for c in each) for each in boards]

    @property
    def pots(self) -> list[dict[int, int]]:
        """Where the file states side pots: what each paid to which seat, the main pot first."""
        return self._script.pots if self._script else []

    @property
    def cap(self) -> int:
        """In a cap game, the most chips that a player may put in. Otherwise 0."""
        return self._script.cap if self._script else 0

    @property
    def number(self) -> str:
        """The hand's own number, if it states one. In PHH that may differ from its `name`."""
        return self._origin.number or self._origin.own_number

    @property
    def chip(self) -> Decimal:
        """The file's money that one chip stands for."""
        return self._script.chip if self._script else Decimal(1)

    @property
    def _origin(self) -> Origin:
        return self._script.origin if self._script else Origin()

    @property
    def site(self) -> str:
        """Where the hand was played, if the file says."""
        return self._origin.site

    @property
    def unit(self) -> str:
        """Its money: a currency such as "USD", "play money", "tournament chips" or "chips"."""
        return self._origin.unit

    @property
    def net(self) -> list[int] | None:
        """Like `payoffs`, but a player who cashed out has what the site paid them for the hand."""
        return self._net or self.payoffs

    @property
    def missing(self) -> int:
        """The chips that left the pot though the file states no rake. They count as `rake`."""
        return self.rake if self._script and self._script.rake is None else 0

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
