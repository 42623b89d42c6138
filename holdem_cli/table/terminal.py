"""The table in a terminal: the log as it happens, and a prompt on the person's turn."""

from collections.abc import Iterable, Sequence

from holdem_cli.study.drawing import bars
from holdem_cli.table.history import caveat, heading, timeline_of
from holdem_cli.table.session import PERSON, Session
from holdem_cli.table.timeline import Frame, Timeline, calls_all_in, money, title
from holdem_env import HoldemError, parse_action
from holdem_env.histories import Replay
from holdem_env.limits import MOST_FINITE

KEYS = (
    "f folds, c checks or calls, r 40 raises to 40 (or r 50%, r pot), a is all-in, h hints, q quits"
)


def _ask(prompt: str) -> str | None:
    """A line from the person, or None if they leave."""
    try:
        answer = input(prompt).strip().lower()
    except (EOFError, KeyboardInterrupt):
        print()
        return None
    return None if answer in ("q", "quit", "exit") else answer


def _print_log(frames: Sequence[Frame]) -> None:
    for line in (line for frame in frames for line in frame.log):
        words = " ".join(filter(None, (line.who, line.text, *line.cards)))
        print(words if line.kind == "board" else f"  {words}")


def _print_seats(timeline: Timeline, frame: Frame) -> None:
    width = max(map(len, timeline.names))
    for name, position, seat in zip(timeline.names, timeline.positions, frame.seats, strict=True):
        if not position:  # an empty seat
            continue
        cards = (" ".join(seat.cards) or "?? ??") if seat.playing else "folded"
        bet = f"bet {seat.bet}" if seat.bet else ""
        stack = seat.stack.replace("∞", "unlimited")  # not every terminal has the sign
        print(f"    {position:<5} {name:<{width}}  {cards:<6} {stack:>9}  {bet}".rstrip())


def _take_turn(session: Session) -> bool:
    """Asks until the person acts; False if they leave instead."""
    frame, legal = session.timeline.frames[-1], session.hand.legal
    print()
    _print_seats(session.timeline, frame)
    board = f"Board {' '.join(frame.board)}. " if frame.board else ""
    print(f"    {board}Pot {frame.total}.")
    options = str(legal)
    if calls_all_in(session.hand):
        options += " (all-in)"
    if legal.raise_to and legal.raise_to[1] > MOST_FINITE:
        options = options.rpartition("..")[0] + " or more"
    while (answer := _ask(f"{options} > ")) is not None:
        try:
            if answer in ("h", "hint"):
                print(f"{session.adviser.name} would play:\n{bars(session.hint())}")
            elif answer in ("", "?", "help"):
                print(KEYS)
            else:
                session.act(parse_action(session.hand.view(PERSON), answer))
                return True
        except HoldemError as error:
            print(error)
    return False


def _play_hand(session: Session) -> bool:
    timeline, told = session.timeline, 0
    print(f"\nHand {session.number}: you hold {' '.join(timeline.frames[0].seats[PERSON].cards)}")
    while True:
        _print_log(timeline.frames[told:])
        told = len(timeline.frames)
        if session.hand.done:
            return True
        if session.opponent_to_act:
            session.advance()
        elif not _take_turn(session):
            return False


def standing(session: Session) -> str:
    hands, chips = len(session.finished), session.winnings[PERSON]
    blinds = chips / session.table.big_blind
    return (
        f"Session: {money(chips, sign='+')} ({blinds:+,.1f} bb) in {hands} hand{'s' * (hands != 1)}"
    )


def play(session: Session) -> None:
    print(f"{title(session.table)}, against {', '.join(session.names[1:])}.\n{KEYS}.")
    while _play_hand(session) and _ask(f"{standing(session)}. Enter deals > ") is not None:
        session.deal()


def show(replays: Iterable[Replay]) -> None:
    for number, replay in enumerate(replays, start=1):
        if number > 1 and _ask("Enter shows the next, q quits > ") is None:
            return
        print(f"\nHand {number}. {caveat(replay)}".rstrip())
        if timeline := timeline_of(replay):
            print(heading(replay, timeline))
            _print_seats(timeline, timeline.frames[0])
            _print_log(timeline.frames)
