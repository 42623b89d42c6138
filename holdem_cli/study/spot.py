"""Spot: the decision that a betting line, a position and a board lead to."""

import re
from dataclasses import dataclass

from holdem_env import Action, Hand, HoldemError, TableConfig
from holdem_env.cards.notation import Cards, card_names, parse_cards
from holdem_env.game.lines import read_line, require_decision
from holdem_env.game.words import position_names, verb

MOST_LINE = 2_000  # characters, as a chart plays the line once for every holding
_ALIASES = {"BUTTON": "BTN", "BU": "BTN", "SMALLBLIND": "SB", "BIGBLIND": "BB", "CUTOFF": "CO"}


def _pass_to(hand: Hand, position: str) -> list[Action]:
    """Those who come before the position check or fold."""
    names = position_names(hand.status, hand.button)
    taken = list(filter(None, names))
    name = re.sub(r"[\s_-]", "", position).upper()
    name = _ALIASES.get(name, name)
    name = {("SB", 2): "BTN", ("LJ", 6): "UTG", ("MP", 6): "HJ"}.get((name, len(taken)), name)
    if name not in taken:
        raise HoldemError(f"{position!r} is no position at this table: use {', '.join(taken)}")
    street, actions = hand.street, list[Action]()
    while hand.actor is not None and hand.street == street:
        if names[hand.actor] == name:
            return actions
        actions.append(0 if hand.legal.can_fold else 1)
        hand.step(actions[-1])
    raise HoldemError(
        f"{name} gets no turn if the others check or fold; give the actions before it with --line"
    )


@dataclass(frozen=True)
class Spot:
    table: TableConfig
    actions: tuple[Action, ...]
    board: tuple[str, ...]
    seat: int

    @classmethod
    def find(
        cls, table: TableConfig, line: str = "", position: str | None = None, board: str = ""
    ) -> "Spot":
        cards = card_names(parse_cards(board))
        hand = Hand(table, 0, board=cards)
        if len(line) > MOST_LINE:
            raise HoldemError(f"a line has at most {MOST_LINE:,} characters")
        actions = list[Action](read_line(hand, line))
        for action in actions:
            hand.step(action)
        if position is not None and not hand.done:
            actions += _pass_to(hand, position)
        require_decision(hand, len(cards))
        assert hand.actor is not None
        return cls(table, tuple(actions), cards, hand.actor)

    def hand(self, cards: Cards | None = None) -> Hand:
        """The spot, with these cards for the player to act."""
        holes = [cards if seat == self.seat else None for seat in range(self.table.num_players)]
        hand = Hand(self.table, 0, hole_cards=holes, board=self.board)
        for action in self.actions:
            hand.step(action)
        return hand

    def facts(self) -> dict[str, str | int]:
        """The spot as the commands report it."""
        hand = self.hand()
        names, events, told = position_names(hand.status, hand.button), hand.events(), []
        for index, event in enumerate(events):
            if event.kind == "board":
                told.append("/")
            elif event.seat is not None and event.kind not in ("ante", "blind"):
                size = f" {event.amount}" if event.kind == "raise" else ""
                told.append(f"{names[event.seat]} {verb(event, events[:index])}{size},")
        return {
            "position": names[self.seat],
            "line": " ".join(told).replace(", /", " /").rstrip(",/ "),
            "board": " ".join(self.board),
            "pot": hand.pot,
        }

    def __str__(self) -> str:
        facts = self.facts()
        after = f"after {facts['line']}" if facts["line"] else "first to act"
        board = f"; board {facts['board']}" if self.board else ""
        return f"{facts['position']} {after}{board}; pot {facts['pot']:,}"
