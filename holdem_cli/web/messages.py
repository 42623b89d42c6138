"""All that a session's page is sent. Cards come only from a Timeline, which holds no hidden one."""

from dataclasses import asdict
from typing import Any

from holdem_cli.table.session import PERSON, Session
from holdem_cli.table.timeline import Timeline, calls_all_in, money, title
from holdem_env import Hand
from holdem_env.limits import MAX_CHIPS, MOST_FINITE
from holdem_env.table.sizes import RaiseSize

_SIZES: dict[str, RaiseSize] = {"Min": "min", "⅓": 1 / 3, "½": 0.5, "¾": 0.75, "Pot": 1.0}
_CURVE_POINTS = 200


def timeline_state(timeline: Timeline, first: int = 0) -> dict[str, Any]:
    """The seats of a hand, and its frames from `first` on."""
    return {
        "names": timeline.names,
        "positions": timeline.positions,
        "button": timeline.button,
        "board_size": timeline.table.streets + 1,
        "first": first,
        "frames": [asdict(frame) for frame in timeline.frames[first:]],
    }


def _raising(session: Session) -> dict[str, Any] | None:
    hand = session.hand
    if hand.legal.raise_to is None or hand.legal.raise_to[0] > MAX_CHIPS:
        return None
    least, most = hand.legal.raise_to
    all_in = hand.stacks[PERSON] + hand.bets[PERSON]
    sizes = {label: session.raise_amount(size) for label, size in _SIZES.items()}
    if most == all_in <= MAX_CHIPS:
        sizes["All-in"] = most
    return {
        "verb": "Raise to" if hand.street == 0 or any(hand.bets) else "Bet",
        "least": least,
        "most": min(most, MAX_CHIPS),
        # An unlimited stack gives the slider no end, so it stops at ten pots.
        "slider_most": min(most if most < MOST_FINITE else least + 10 * hand.pot, MAX_CHIPS),
        "all_in": all_in if all_in <= MAX_CHIPS else None,
        "step": session.table.big_blind,
        "sizes": [{"label": label, "amount": amount} for label, amount in sizes.items() if amount],
    }


def _why_no_raise(hand: Hand) -> str:
    """Words for what the engine has decided."""
    raises = sum(each.kind == "raise" and each.street == hand.street for each in hand.events())
    cap = hand.table.max_raises
    if calls_all_in(hand):
        return "No chips left"
    if hand.status.count("active") < 2:
        return "Others all-in"
    capped = raises == (cap[hand.street] if isinstance(cap, tuple) else cap)
    return "Betting capped" if capped else "Not reopened"


def _legal(session: Session) -> dict[str, Any] | None:
    if session.hand.actor != PERSON:
        return None
    legal = session.hand.legal
    return {
        "fold": legal.can_fold,
        "call": legal.can_call,
        "price": money(legal.call_amount) if legal.call_amount else "",
        "call_all_in": calls_all_in(session.hand),
        "raise": _raising(session),
        "no_raise": "" if legal.raise_to else _why_no_raise(session.hand),
    }


def _winnings(session: Session) -> dict[str, Any]:
    blind, curve = session.table.big_blind, session.curve
    stride = 1 + len(curve) // _CURVE_POINTS
    return {
        "hands": len(session.finished),
        "chips": [money(chips, sign="+") for chips in session.winnings],
        "blinds": [round(chips / blind, 1) for chips in session.winnings],
        "curve": [chips / blind for chips in curve[::-stride][::-1]],
    }


def turn(session: Session) -> tuple[int, int, str]:
    """Names the moment, so that a move meant for an earlier one is refused."""
    return session.number, len(session.timeline.frames), session.key


def play_state(session: Session, first: int = 0) -> dict[str, Any]:
    """The session, with the frames of its hand from `first` on."""
    return {
        "mode": "play",
        "title": title(session.table),
        "turn": turn(session),
        "done": session.hand.done,
        "legal": _legal(session),
        "adviser": session.adviser.name,
        "winnings": _winnings(session),
        **timeline_state(session.timeline, first),
    }
