"""The hands of a history file, as the viewer shows them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from holdem_arena.reports.sheets import printable
from holdem_cli.table.timeline import UNSEEN, Frame, Line, Timeline, money, title
from holdem_env import Event, Hand, HoldemError
from holdem_env.histories import Replay, read_histories
from holdem_env.histories.awards import Awards, by_seat
from holdem_env.histories.script import CHIPS

# A PHH action calls its player p1, p2 and so on, and the table shows their name.
_PHH_ACTOR = re.compile(
    r"""(?i)^((?:the result after )?action \d+ ['"]\s*(?:d\s+dh\s+)?)p(\d\d?)(?= )"""
)


class _RecordedTimeline(Timeline):
    """The engine deals at random the cards that a file does not give. None of those is shown."""

    def __init__(self, hand: Hand, replay: Replay) -> None:
        self._replay, self._real_board = replay, replay.known_board
        self._result_known = replay.payoffs is not None
        seats = range(hand.table.num_players)
        self._known = [seat for seat in seats if replay.known[seat]]
        if replay.missing:
            self.rake_line = "{} is missing, and taken for a rake"
        super().__init__(hand, list(map(printable, replay.players)), self._known, replay.chip)

    def _censored(self, event: Event) -> Event:
        if event.kind == "show" and event.seat not in self._known:
            return replace(event, cards=(UNSEEN, UNSEEN))
        if event.kind == "board":
            cards = (card if card in self._real_board else UNSEEN for card in event.cards)
            return replace(event, cards=tuple(cards))
        return event

    def _events(self, hand: Hand) -> list[Event]:
        live = [seat for seat, status in enumerate(hand.status) if status in ("active", "all_in")]
        all_given = set(live) <= set(self._known) and set(hand.board) <= set(self._real_board)
        decided = self._result_known or len(live) == 1 or all_given
        return [self._censored(event) for event in hand.events() if decided or event.kind != "win"]

    def _awards(self, hand: Hand) -> Awards | None:
        """The file's own, since sites differ in which pot pays the rake."""
        stated, won = (
            self._replay.pots,
            {e.seat: e.amount for e in hand.events() if e.kind == "win"},
        )
        if self._replay.runs > 1:
            return None
        agrees = by_seat(hand, stated) == [won.get(seat, 0) for seat in range(len(self.names))]
        return stated if agrees else super()._awards(hand)

    def _award(self, hand: Hand, wins: list[Event]) -> list[Line]:
        replay = self._replay
        boards = enumerate(replay.other_boards, 2)
        lines = [Line("board", f"Board {number}", cards=cards) for number, cards in boards]
        lines += super()._award(hand, wins)
        for seat, (net, payoff) in enumerate(
            zip(replay.net or (), replay.payoffs or (), strict=True)
        ):
            if net != payoff:
                paid = self._money(net + hand.committed[seat])
                lines.append(Line("win", f"cashes out, and takes home {paid}", self.names[seat]))
        return lines

    def _frame(self, log: tuple[Line, ...]) -> Frame:
        frame, others = super()._frame(log), tuple(self._replay.other_boards)
        return replace(frame, other_boards=others, best=()) if others and any(self._won) else frame


def read_replays(
    path: Path, table: str | None, on_error: Callable[[HoldemError], None]
) -> Iterator[Replay]:
    """Raises at once if there is no hand. A folder's unreadable files go to `on_error`."""
    replays = read_histories(path, table, on_error=on_error)
    if (first := next(replays, None)) is None:
        raise HoldemError(f"{path} holds no hands")
    return chain([first], replays)


def timeline_of(replay: Replay) -> Timeline | None:
    """The hand as far as it can be replayed, with the cards that the file gives face up."""
    timeline = None
    for hand in replay.hands():
        if timeline is None:
            timeline = _RecordedTimeline(hand, replay)
        else:
            timeline.update(hand)
    return timeline


def heading(replay: Replay, timeline: Timeline) -> str:
    """The hand's game and stakes, and its site."""
    game = title(timeline.table, replay.chip, "" if replay.unit == CHIPS else replay.unit)
    cap = f"cap {money(replay.cap, replay.chip)}" if replay.cap else ""
    return printable(", ".join(filter(None, (game, cap, replay.site))))


def _named_action(action: str, names: Sequence[str]) -> str:
    def named(found: re.Match[str]) -> str:
        player = int(found[2])
        return found[1] + names[player - 1] if 0 < player <= len(names) else found[0]

    return _PHH_ACTOR.sub(named, action)


def caveat(replay: Replay) -> str:
    """Why the hand is not, or not wholly, as the file records it, in the table's names."""
    if replay.reason:
        place = f" at {_named_action(replay.action, replay.players)}" if replay.action else ""
        return printable(f"{replay.status.capitalize()}{place}: {replay.reason}")
    if replay.duplicate:
        return "This hand was read before, and counts once."
    if replay.net and replay.payoffs and replay.net != replay.payoffs:
        results = zip(replay.players, replay.net, replay.payoffs, strict=True)
        cashed = (
            f"{name} cashed out, for a net of {money(net, replay.chip, '+')}."
            for name, net, payoff in results
            if net != payoff
        )
        return printable(" ".join(cashed))
    return "The file leaves the end of this hand open." if replay.payoffs is None else ""
