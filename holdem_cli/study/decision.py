"""The decision that a line, a position and a board lead to, and how any agent plays it."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from holdem_env import Action, Agent, Hand, HoldemError, PublicState, RaiseTo, Range, TableConfig
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.game.actions import action_of
from holdem_env.game.agents import bot_move, tell
from holdem_env.game.events import position_names, verb
from holdem_env.game.lines import read_line, whole_board
from holdem_env.game.protocols import is_bot
from holdem_env.game.public import with_cards
from holdem_solver.ranges.asking import Play, ask

MOST_LINE = 2_000  # characters, as a bot's chart shows it the line once for every holding
_ALIASES = {"BUTTON": "BTN", "BU": "BTN", "SMALLBLIND": "SB", "BIGBLIND": "BB", "CUTOFF": "CO"}


def _pass_to(hand: Hand, position: str) -> None:
    """Those who come before the position check or fold."""
    names = position_names(hand.status, hand.button)
    taken = list(filter(None, names))
    name = re.sub(r"[\s_-]", "", position).upper()
    name = _ALIASES.get(name, name)
    name = {("SB", 2): "BTN", ("LJ", 6): "UTG", ("MP", 6): "HJ"}.get((name, len(taken)), name)
    if name not in taken:
        raise HoldemError(f"{position!r} is no position at this table: use {', '.join(taken)}")
    street = hand.street
    while hand.actor is not None and hand.street == street:
        if names[hand.actor] == name:
            return
        hand.check_or_fold()
    raise HoldemError(
        f"{name} gets no turn if the others check or fold; give the actions before it with --line"
    )


def find_decision(
    table: TableConfig, line: str = "", position: str | None = None, board: str = ""
) -> PublicState:
    """With a `position`, it is that player's next turn after the line."""
    if len(line) > MOST_LINE:
        raise HoldemError(f"a line has at most {MOST_LINE:,} characters")
    for action in read_line(hand := Hand(table, 0), line):
        hand.step(action)
    if position is not None and not hand.done:
        _pass_to(hand, position)
    return PublicState(hand, whole_board(table, board))


def facts_of(state: PublicState) -> dict[str, str | int]:
    """The decision as the commands' JSON has it."""
    names, events, told = position_names(state.status, state.button), state.events(), []
    for index, event in enumerate(events):
        if event.kind == "board":
            told.append("/")
        elif event.seat is not None and event.kind not in ("ante", "blind"):
            size = f" {event.amount}" if event.kind == "raise" else ""
            told.append(f"{names[event.seat]} {verb(event, events[:index])}{size},")
    return {
        "position": names[state.actor],
        "line": " ".join(told).replace(", /", " /").rstrip(",/ "),
        "board": " ".join(state.board),
        "pot": state.pot,
    }


def caption(state: PublicState, first_street: int = 0) -> str:
    """The same in a line of text, with the actions from that street on."""
    facts = facts_of(state)
    line = " / ".join(str(facts["line"]).split(" / ")[first_street:])
    after = f"after {line}" if line else "first to act"
    board = f"; board {facts['board']}" if state.board else ""
    return f"{facts['position']} {after}{board}; pot {state.pot:,}"


@dataclass(frozen=True, slots=True)
class Choice:
    """`action` is fold, check, call or raise; `amount` a call's price or a raise's street total."""

    action: str
    amount: int
    label: str
    probability: float


def choice_of(hand: Hand | PublicState, action: Action, probability: float) -> Choice:
    """An action of the seat whose turn it is, with its name."""
    assert hand.actor is not None
    if isinstance(action, RaiseTo):
        words = "raise to" if hand.street == 0 or any(hand.bets) else "bet"
        all_in = action.amount == hand.stacks[hand.actor] + hand.bets[hand.actor]
        label = f"{'all-in' if all_in else words} {action.amount:,}"
        return Choice("raise", action.amount, label, probability)
    if action == 0:
        return Choice("fold", 0, "fold", probability)
    if price := hand.legal.call_amount:
        return Choice("call", price, f"call {price:,}", probability)
    return Choice("check", 0, "check", probability)


def _sampled_play(bot: Agent, state: PublicState, held: Range, samples: int) -> Play:
    none, board = np.zeros(len(HOLDING_NAMES)).copy, parse_cards(state.board)
    counts: Play = defaultdict(none, {n: none() for n in state.legal_actions() if n < 2})
    for holding in np.flatnonzero(held.weights)[::-1]:
        hand = with_cards(state.hand(), board, {state.actor: HOLDING_NAMES[holding]})
        for _ in range(samples):
            tell(bot, "reset")
            counts[action_of(bot_move(bot, hand))][holding] += 1
    order = sorted(counts, key=lambda action: getattr(action, "amount", 0))
    return {action: counts[action] / samples for action in order}


def play_of(agent: Agent, state: PublicState, held: Range, samples: int = 1) -> Play:
    """How the agent plays these holdings. A bot gives no chances, so it is asked many times."""
    if is_bot(agent):
        return _sampled_play(agent, state, held, samples)
    return ask(agent, state, held.weights > 0)


def choices(state: PublicState, play: Play, held: Range) -> list[Choice]:
    """The actions, each with how often this range takes it."""
    return [choice_of(state, a, float(held.weights @ p) / held.combos) for a, p in play.items()]
