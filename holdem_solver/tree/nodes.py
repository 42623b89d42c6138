"""The betting tree between two players, as the engine plays it. It is the same on every board."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from holdem_env import Action, Hand, HoldemError, PublicState, RaiseTo
from holdem_env.cards.notation import parse_cards
from holdem_env.game.public import with_cards
from holdem_env.table.sizes import RaiseSize
from holdem_solver.ranges.strategy import live_seats

Menu: TypeAlias = Callable[["Node"], Sequence[RaiseSize]]  # the sizes that may be bet at a node

# Deals in which the first player wins, ties and loses, whenever the showdown comes.
_DEALS = (("AsAd", "KsKd"), ("AsKd", "AhKs"), ("KsKd", "AsAd"))
_BOARD = parse_cards("2c7d9hJc3s")


def players_of(state: PublicState) -> tuple[int, int]:
    """The seats of the two who are left: first the one that acts first after the flop."""
    if len(left := live_seats(state)) != 2:
        raise HoldemError(f"the line leaves {len(left)} players in the hand, and a spot has two")
    return left[0], left[1]


def raises_so_far(state: PublicState) -> int:
    """The bets and raises on its street."""
    return sum(each.kind == "raise" and each.street == state.street for each in state.events())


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
        self.street, self._after = self.hand.street, dict[Action, Node]()
        self.player = None if self.hand.actor is None else seats.index(self.hand.actor)

    @classmethod
    def root(cls, state: PublicState, menu: Menu) -> "Node":
        """The tree from any decision at which two players are left."""
        seats = players_of(state)
        deals = (dict(zip(seats, deal, strict=True)) for deal in _DEALS)
        hands = [with_cards(state.hand(), _BOARD, deal) for deal in deals]
        return cls(hands, seats, menu, 0, raises_so_far(state))

    def after(self, action: Action) -> "Node":
        """The node that any legal action leads to, whether or not the menu has it."""
        if action not in self._after:
            hands = [hand.copy() for hand in self._hands]
            for hand in hands:
                hand.step(action)
            raises = (self.raises + isinstance(action, RaiseTo)) * (hands[0].street == self.street)
            child = Node(hands, self.seats, self._menu, self.depth + 1, raises)
            self._after.setdefault(action, child)  # another thread may have been quicker
        return self._after[action]

    @cached_property
    def children(self) -> dict[Action, "Node"]:
        """Those of the menu, from the fold to the largest raise."""
        if self.player is None:
            return {}
        actions = self.hand.legal_actions((sizes := self._menu(self)) or None).values()
        return {each: self.after(each) for each in actions if sizes or each in (0, 1)}

    @property
    def reached(self) -> list["Node"]:
        """The children, and any other nodes that `after` has made."""
        return list((self.children | self._after).values())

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
