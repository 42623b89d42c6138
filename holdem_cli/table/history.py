"""The hands of a history file, as films."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from holdem_arena.reports.sheets import printable
from holdem_cli.table.film import UNSEEN, Film
from holdem_env import Event, Hand, HoldemError
from holdem_env.histories import Replay, read_histories

MOST_HANDS = 20_000


class _RecordedFilm(Film):
    """The engine deals at random the cards that a file does not give. None of those is shown."""

    def __init__(self, hand: Hand, replay: Replay) -> None:
        self._real_board = replay.known_board
        self._result_known = replay.payoffs is not None
        seats = range(hand.table.num_players)
        self._known = [seat for seat in seats if replay.known[seat]]
        names = replay.players or [f"Player {seat + 1}" for seat in seats]
        super().__init__(hand, [printable(name) for name in names], self._known, replay.chip)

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
    replays = list(islice(read_histories(path, table), MOST_HANDS + 1))
    if not replays:
        raise HoldemError(f"{path} holds no hands")
    if len(replays) > MOST_HANDS:
        print(f"Only the first {MOST_HANDS:,} hands are shown.")
    return replays[:MOST_HANDS]


def film_of(replay: Replay) -> Film | None:
    """The hand as far as it can be replayed, with the cards that the file gives face up."""
    film = None
    for hand in replay.hands():
        if film is None:
            film = _RecordedFilm(hand, replay)
        else:
            film.update(hand)
    return film


def caveat(replay: Replay) -> str:
    """Why the hand is not, or not wholly, as the file records it."""
    if replay.reason:
        place = f" at {replay.action}" if replay.action else ""
        return printable(f"{replay.status.capitalize()}{place}: {replay.reason}")
    if replay.runs > 1:
        return f"{replay.runs} boards were dealt. The first is shown, with the winnings of all."
    return "The file leaves the end of this hand open." if replay.payoffs is None else ""
