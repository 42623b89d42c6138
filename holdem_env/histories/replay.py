"""Replay: one hand of a file, and what came of playing it through the engine."""

import contextlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal

from holdem_env.cards.notation import card_names
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.game.hand import Hand
from holdem_env.histories.playback import Playback
from holdem_env.histories.results import disagreement, missing_chips
from holdem_env.histories.script import Mismatch, Script, Unsupported


def _play_out(script: Script) -> tuple[Playback, bool]:
    """The played hand, and whether its result is certain despite any unknown cards."""
    playback = Playback(script).run()
    live = playback.live
    if not playback.finished or len(live) < 2:
        return playback, True
    showing = [seat for seat in live if not script.mucks >> seat & 1]
    unknown = [seat for seat in showing if not script.knows(seat)]
    mucks = script.mucks
    if not showing:  # the last to give up had already won
        last = next(s for s in reversed(script.steps) if s.kind == "muck" and s.seat in live)
        mucks &= ~(1 << (last.seat or 0))
    elif len(showing) > 1:
        mucks |= sum(1 << seat for seat in unknown)
    if mucks != script.mucks:
        script.mucks = mucks
        playback = Playback(script).run()
    return playback, len(showing) < 2 or not (unknown or UNKNOWN in script.board)


class Replay:
    """One hand of a file. Seat 0 is the file's first player, and the last seat has the button.

    `status` is "matched" if every action is legal and any recorded result is the engine's,
    "mismatched" if not, and "skipped" if the engine cannot tell. `reason` says why, and `action`
    names the action at fault. `checked` is whether a recorded result was compared. `payoffs` are
    the net chips of a matched hand, or None where the file leaves its end open. `name` is the
    hand's name or number in the file, and `line` the line where it starts.
    """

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
            self.action = error.action if isinstance(error, Mismatch) else None

    def _check(self, script: Script) -> None:
        playback, certain = _play_out(script)
        recorded = script.winnings is not None or any(
            chips is not None for chips in script.payoffs or ()
        )
        last = f"the result after {script.steps[-1]}" if script.steps else "the result"
        if not playback.finished:
            self._check_unfinished(playback, recorded, last)
            return
        problem = disagreement(playback.hand, script)
        if problem and not certain and not missing_chips(script):
            raise Unsupported("the result depends on cards that the file does not give")
        if problem:
            raise Mismatch(problem, last)
        self.checked = recorded
        self.payoffs = playback.hand.payoffs if certain or (recorded and script.payoffs) else None

    @staticmethod
    def _check_unfinished(playback: Playback, recorded: bool, last: str) -> None:
        """A hand may stop early, but then the only result it can have is the chips put in."""
        hand, script = playback.hand, playback.script
        if not recorded or (script.payoffs is None and not any(script.winnings or ())):
            return
        put_in = [net - won for net, won in zip(hand._net(), hand._by_seat("won"), strict=True)]
        if script.payoffs != put_in:
            due = "board cards are due" if hand.done else f"p{hand._actor + 1} is to act"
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
        """The board cards that the file gives. Any others are dealt at random."""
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
        if playback.hand._logged > played:
            yield playback.hand

    def __repr__(self) -> str:
        return f"<Replay {self.name!r} {self.status}{self.reason and ': '}{self.reason}>"
