"""The hands of a history file, as the viewer shows them."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from holdem_arena.reports.sheets import printable
from holdem_cli.table.timeline import UNSEEN, Timeline, money, title
from holdem_env import Event, Hand, HoldemError
from holdem_env.histories import Replay, read_histories
from holdem_env.histories.script import CHIPS

MOST_HANDS = 20_000

# A PHH action calls its player p1, p2 and so on, and the table shows their name.
_PHH_ACTOR = re.compile(
    r"""(?i)^((?:the result after )?action \d+ ['"]\s*(?:d\s+dh\s+)?)p(\d\d?)(?= )"""
)


class _RecordedTimeline(Timeline):
    """The engine deals at random the cards that a file does not give. None of those is shown."""

    def __init__(self, hand: Hand, replay: Replay) -> None:
        self._real_board = replay.known_board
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


def read_replays(path: Path, table: str | None = None) -> list[Replay]:
    """The first MOST_HANDS hands. A folder's unreadable files are named and passed over."""

    def pass_over(error: HoldemError) -> None:
        print(printable(f"holdem: {error}"), file=sys.stderr)

    replays = list(islice(read_histories(path, table, on_error=pass_over), MOST_HANDS + 1))
    if not replays:
        raise HoldemError(f"{path} holds no hands")
    if len(replays) > MOST_HANDS:
        print(f"Only the first {MOST_HANDS:,} hands are shown.")
    return replays[:MOST_HANDS]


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
    return printable(f"{game}, {replay.site}" if replay.site else game)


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
    if replay.runs > 1:
        return f"{replay.runs} boards were dealt. The first is shown, with the winnings of all."
    return "The file leaves the end of this hand open." if replay.payoffs is None else ""
