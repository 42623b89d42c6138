"""Pricer: what each action was worth at one seat's decisions of a played hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from holdem_agents.search.agent import SearchAgent
from holdem_agents.search.menus import Menu, Sizes
from holdem_env import Action, Agent, Hand, PublicState, RaiseTo
from holdem_env.arrays import Array
from holdem_env.table.sizes import RaiseSize
from holdem_solver.ranges.asking import Play
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.sizes import in_order

_Moment: TypeAlias = tuple[int | None, ...]


def _moment(at: Hand | PublicState) -> _Moment:
    return at.street, at.actor, at.pot, *at.bets


@dataclass(frozen=True)
class _MenuWith(Menu):
    """The search's, and the raises that were really made."""

    real: dict[_Moment, int]

    def __call__(self, node: Node) -> tuple[RaiseSize, ...]:
        sizes, hand = super().__call__(node), node.hand
        if (total := self.real.get(_moment(hand))) and node.street == self.street:
            return in_order(
                [*sizes, (total - max(hand.bets)) / (hand.pot + hand.legal.call_amount)]
            )
        return sizes


class Prices(NamedTuple):
    """By action, each holding's chance of it and its net chips after it. And the seat's range."""

    play: Play
    chips: dict[Action, Array]
    weights: Array


class Pricer(SearchAgent):
    """Searches as if it had the seat, with that seat's real bets in its trees.

    `decisions` are the seat's in the hand, each with what was done there. The opponent's real bets
    get subgames of their own, as in any search.
    """

    def __init__(self, blueprint: Agent, decisions: Iterable[tuple[PublicState, Action]]) -> None:
        made = list(decisions)
        super().__init__(blueprint, made[0][0].table)
        self._real = {_moment(at): a.amount for at, a in made if isinstance(a, RaiseTo)}

    def _menu(self, sizes: Sizes, state: PublicState) -> Menu:
        return _MenuWith(**vars(super()._menu(sizes, state)), real=self._real)

    def prices(self, state: PublicState) -> Prices:
        """At one of those decisions, after the flop and between two players."""
        place = self._place(state, state.actor)
        play = place.game.play(place.node)
        chips = {each: place.game.values((*place.actions, each), own=True) for each in play}
        return Prices(play, chips, place.ranges.own)
