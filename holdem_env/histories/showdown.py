"""Who wins a recorded hand, given cards that were mucked or never seen, and boards run again."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from holdem_env.engine.state import BOARD, UNKNOWN
from holdem_env.game.hand import Hand
from holdem_env.game.view import Pot
from holdem_env.histories.playback import Playback
from holdem_env.histories.script import Chips, Mismatch, Script


def _given_up(hand: Hand, pot: Pot) -> bool:
    """Whether several players contend for the pot, and none of them shows."""
    shown = int(hand._record["shown"][0])
    return len(pot.contenders) > 1 and not any(shown >> seat & 1 for seat in pot.contenders)


def play_out(script: Script) -> tuple[Playback, bool]:
    """The played hand, and whether its result is certain despite any unknown cards.

    Adds to the script's mucks the hands that lose for not being shown.
    """
    playback = Playback(script).run()
    live = playback.live
    if not playback.finished or len(live) < 2:
        return playback, True
    standing = [seat for seat in live if not script.mucks >> seat & 1]
    mucks, certain = script.mucks, True
    if not standing:
        mucks &= ~(1 << (script.last_to_muck(live) or 0))
    elif len(standing) > 1:
        unknown = {seat for seat in standing if not script.knows(seat)}
        hidden = {seat for seat in standing if script.unshown >> seat & 1}
        seen = len(standing) - len(unknown | hidden)
        mucks |= sum(1 << seat for seat in (unknown | hidden if seen else unknown))
        certain = unknown <= hidden if seen else not unknown
        certain &= seen == 1 or UNKNOWN not in script.board + script.reruns
    if mucks != script.mucks:
        script.mucks = mucks
        playback = Playback(script).run()
    if mucks.bit_count() > 1:
        hand = playback.hand
        given_up = (pot.contenders for pot in hand.pots if _given_up(hand, pot))
        certain &= all(script.last_to_muck(seats) is not None for seats in given_up)
    return playback, certain


class Share(NamedTuple):
    """One pot's `amount`, each seat's exact part of it, and the odd chips that its splits leave."""

    amount: int
    parts: list[Chips]
    odd_chips: int


class Showdown:
    """The end of a finished hand. The engine builds the pots, and ranks the hands on each board."""

    def __init__(self, playback: Playback) -> None:
        self.hand, self.script = playback.hand, playback.script
        self.boards = [self.script.board]
        if reruns := self.script.reruns:
            shared, due = self.script.board[: playback.shared_cards], 5 - playback.shared_cards
            if len(reruns) % due:
                raise Mismatch(f"each further board needs {due} cards, and {len(reruns)} are dealt")
            self.boards += [shared + reruns[at : at + due] for at in range(0, len(reruns), due)]

    @property
    def plain(self) -> bool:
        """Whether the engine's own payment settles the hand, any site's rake apart."""
        if len(self.boards) > 1:
            return False
        few_mucks = self.script.mucks.bit_count() < 2
        return few_mucks or not any(_given_up(self.hand, pot) for pot in self.hand.pots)

    def _winners(self, pot: Pot, board: list[int]) -> tuple[int, ...]:
        if _given_up(self.hand, pot):
            last = self.script.last_to_muck(pot.contenders)
            return pot.winners if last is None else (last,)
        if board is self.script.board or UNKNOWN in board:
            return pot.winners
        twin = self.hand.copy()
        twin._record["cards"][0, BOARD : BOARD + 5] = board
        return twin._winners(sum(1 << seat for seat in pot.contenders))

    @cached_property
    def shares(self) -> list[Share]:
        """Each pot, divided evenly among the boards and then among each board's winners."""
        shares, runs = [], len(self.boards)
        for pot in self.hand.pots:
            parts: list[Chips] = [0] * len(self.script.stacks)
            odd_chips = runs - 2
            for board in self.boards:
                winners = self._winners(pot, board)
                ways = runs * len(winners)
                odd_chips += len(winners)
                for seat in winners:
                    parts[seat] += Fraction(1, ways) if ways > 1 else 1
            shares.append(Share(pot.amount, parts, odd_chips))
        return shares

    @cached_property
    def due(self) -> list[Chips]:
        """What each seat wins before a site's rake, to a fraction of a chip."""
        seats = range(len(self.script.stacks))
        return [sum(pot.amount * pot.parts[seat] for pot in self.shares) for seat in seats]
