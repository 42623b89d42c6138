"""The betting tree between two players, as the engine plays it. It is the same on every board."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from holdem_env.errors import HoldemError
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.game.events import played_actions
from holdem_env.game.hand import Hand
from holdem_env.table.sizes import RaiseSize

Menu: TypeAlias = Callable[["Node"], Sequence[RaiseSize]]  # the sizes that may be bet at a node

# Deals in which the first player wins, ties and loses, whenever the showdown comes.
_DEALS = (("AsAd", "KsKd"), ("AsKd", "AhKs"), ("KsKd", "AsAd"))
_BOARD = "2c7d9hJc3s"


def players_of(hand: Hand) -> tuple[int, int]:
    """The seats of the two who are left: first the one that acts first after the flop."""
    seats, status = hand.table.num_players, hand.status
    clockwise = ((hand.button + step) % seats for step in range(1, seats + 1))
    left = [seat for seat in clockwise if status[seat] in ("active", "all_in")]
    if len(left) != 2:
        raise HoldemError(f"the line leaves {len(left)} players in the hand, and a spot has two")
    return left[0], left[1]


class Node:
    """A decision or the end of a hand. Its children are made when they are first asked for.

    Attributes:
        hand: The hand here, with stand-in cards.
        seats: The seats of players 0 and 1.
        player: Who acts, 0 or 1, or None at an end.
        street: Where it lies. If that is later than its parent's, cards are dealt in between.
        depth: The actions since the root.
        raises: The bets and raises so far on this street.
    """

    def __init__(
        self, hands: list[Hand], seats: tuple[int, int], menu: Menu, depth: int, raises: int
    ) -> None:
        self._hands, self._menu, self.hand = hands, menu, hands[0]
        self.seats, self.depth, self.raises = seats, depth, raises
        self.street = self.hand.street
        self.player = None if self.hand.actor is None else seats.index(self.hand.actor)

    @classmethod
    def root(cls, hand: Hand, menu: Menu) -> "Node":
        """The tree from a hand that began with its table's own stacks and button."""
        seats, events, hands = players_of(hand), hand.events(), []
        for deal in _DEALS:
            holes = dict(zip(seats, deal, strict=True))
            cards = [holes.get(seat) for seat in range(hand.table.num_players)]
            hands.append(Hand(hand.table, 0, hole_cards=cards, board=_BOARD))
            for action in played_actions(events):
                hands[-1].step(action)
        raises = sum(event.kind == "raise" and event.street == hand.street for event in events)
        return cls(hands, seats, menu, 0, raises)

    @cached_property
    def children(self) -> dict[Action, "Node"]:
        """By action, from the fold to the largest raise."""
        if self.player is None:
            return {}
        sizes, children = self._menu(self), {}
        for action in self.hand.legal_actions(sizes or None).values():
            if sizes or not isinstance(action, RaiseTo):
                hands = [hand.copy() for hand in self._hands]
                for hand in hands:
                    hand.step(action)
                same_street = hands[0].street == self.street
                raises = (self.raises + isinstance(action, RaiseTo)) * same_street
                children[action] = Node(hands, self.seats, self._menu, self.depth + 1, raises)
        return children

    @cached_property
    def payoffs(self) -> tuple[list[int], list[int]]:
        """At an end: each player's net chips in the hand with better, equal and worse cards."""
        results = [hand.payoffs or [] for hand in self._hands]
        first, second = ([chips[seat] for chips in results] for seat in self.seats)
        return first, second[::-1]

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting.extend(reversed(node.children.values()))
