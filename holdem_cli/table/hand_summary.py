"""HandSummary: a recorded hand in brief, for the list of hands and the players' summary."""

from collections.abc import Sequence
from dataclasses import dataclass

from holdem_arena.variance import style
from holdem_cli.table.timeline import UNSEEN
from holdem_env import Event, Hand, TableConfig
from holdem_env.game.events import DECISIONS
from holdem_env.histories import Replay


@dataclass(frozen=True, slots=True)
class SeatSummary:
    """One seat's part in a hand.

    Attributes:
        cards: Its two cards, or none if the file does not give them.
        net: The chips that it won or lost, a cash-out counted, or None if the hand has no result.
        paid: Whether it took chips from the pot.
        counts: What it did, as a match counts that in `holdem_arena.variance.style`.
    """

    name: str
    cards: tuple[str, ...]
    net: int | None
    paid: bool
    folded: bool
    saw_flop: bool
    all_in: bool
    counts: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class HandSummary:
    """A hand as far as it is legal, in chips. One that cannot be read has no `seats`."""

    replay: Replay
    seats: tuple[SeatSummary, ...] = ()
    board: tuple[str, ...] = ()
    pot: int = 0
    table: TableConfig | None = None

    @property
    def big_blind(self) -> int:
        """In chips."""
        return self.table.big_blind if self.table else 1


def _counts(states: Sequence[Hand], events: Sequence[Event]) -> list[list[int]]:
    """By seat, its counts. `states` are the hand before each decision, and at its end."""
    counts = [[0] * style.NUM_COUNTS for _ in range(states[0].table.num_players)]
    decisions = raises = 0
    for event in events:
        if event.seat is None or event.kind not in DECISIONS:
            continue
        own, raised, called = counts[event.seat], event.kind == "raise", event.kind == "call"
        if event.street:
            own[style.BETS] += raised
            own[style.CALLS] += called
        elif (before := states[decisions]).actor == event.seat:  # a site may fold one unasked
            own[style.ENTERED] |= raised or called
            own[style.RAISED] |= raised
            if raises == 1 and before.legal.raise_to:
                own[style.COULD_THREE_BET], own[style.THREE_BET] = 1, raised
            decisions, raises = decisions + 1, raises + raised
    return counts


def summarise(replay: Replay) -> HandSummary:
    """Plays the hand again. No card that the file does not give enters the summary."""
    if not (states := list(replay.hands())):
        return HandSummary(replay)
    hand, known, known_board = states[-1], replay.known, replay.known_board
    events, status, cards = hand.events(), hand.status, hand.hole_cards
    board = [card if card in known_board else UNSEEN for card in hand.board]
    while board and board[-1] == UNSEEN:
        board.pop()
    out_early = {event.seat for event in events if event.kind == "fold" and not event.street}
    paid = {event.seat for event in events if event.kind == "win" and replay.payoffs is not None}
    showdown = hand.done and len(status) - status.count("folded") > 1
    seats = []
    for seat, counts in enumerate(_counts(states, events)):
        folded = status[seat] == "folded"
        counts[style.SHOWED] = showdown and not folded
        summary = SeatSummary(
            name=replay.players[seat],
            cards=cards[seat] if known[seat] else (),
            net=None if replay.net is None else replay.net[seat],
            paid=seat in paid,
            folded=folded,
            saw_flop=hand.street > 0 and seat not in out_early,
            all_in=status[seat] == "all_in",
            counts=tuple(counts),
        )
        seats.append(summary)
    return HandSummary(replay, tuple(seats), tuple(board), hand.pot, hand.table)
