"""SearchAgent: plays a blueprint at first, and then solves each street as it comes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from holdem_agents.search.cache import Latest
from holdem_agents.search.menus import COARSE, USUAL, Menu, Sizes
from holdem_agents.search.subgame import DOUBT, Alternative, Ranges, Subgame, load_kernels
from holdem_env import Action, Hand, HoldemError, PublicState, TableConfig
from holdem_env.arrays import Array
from holdem_env.game.agents import seated_agent
from holdem_env.game.protocols import AgentLike, is_bot, remembers
from holdem_env.settings import suggest, whole_number
from holdem_env.table.config import TableLike
from holdem_solver.ranges.asking import Play
from holdem_solver.ranges.strategy import live_seats
from holdem_solver.ranges.tracker import RangeTracker
from holdem_solver.tree.nodes import Node, raises_so_far

EFFORTS = {"quick": 60, "normal": 240, "deep": 1000}  # the iterations of each solve
_RARE = 0.02  # a solve learns little of what follows an action that is taken less often than this
_KEPT = 64  # subgames, of a few megabytes each


@dataclass(frozen=True)
class _Place:
    """A node of a solved subgame, the actions from its root to there, and the ranges there."""

    game: Subgame
    node: Node
    actions: tuple[Action, ...]
    ranges: Ranges


def _iterations(effort: str | int) -> int:
    if not isinstance(effort, str):
        return whole_number(effort, 1, 10**6, "effort")
    if (name := effort.strip().lower()) not in EFFORTS:
        raise HoldemError(f"{effort!r} is no effort: {suggest(name, list(EFFORTS))}")
    return EFFORTS[name]


def _bets_after_the_flop(table: TableConfig) -> bool:
    """Whether any is left when the players put in as little as they may."""
    hand = Hand(table, 0)
    while not hand.done and not hand.street:
        hand.step(min(hand.legal_actions(["min"]).keys() - {0}, default=0))
    return not hand.done


class SearchAgent:
    """Adds search to a blueprint. It is a range player, so every tool can measure it.

    It plays the blueprint before the flop, and while more than two players are in the hand. From
    then on it solves each street from both ranges, and again after a bet that its tree lacks.

    >>> from holdem_solver import agent_strategy
    >>> agent = SearchAgent("tag", "no-limit", effort="quick")
    >>> play = agent_strategy(agent, "no-limit", "r6 c / k k / k k / r50", "AsKs9s7d2h")
    >>> [round(play.holdings[cards][0], 1) for cards in ("QsJs", "4c3c")]  # their chances to fold
    [0.0, 1.0]

    Args:
        blueprint: A policy or a range player, or what names one to `load_agent`.
        table: A preset's name, a table file or a TableConfig.
        effort: "quick", "normal" or "deep", or the iterations of each solve.

    Attributes:
        blueprint, table, iterations: As given, once loaded.
        first_street: Where search begins: 1, the flop. Before any play, 2 or 3 makes it quicker.

    Raises:
        HoldemError: The blueprint is a bot or remembers, or the table has no betting to solve.
    """

    first_street = 1

    def __init__(
        self,
        blueprint: AgentLike = "pretrained",
        table: TableLike = "no-limit",
        effort: str | int = "normal",
    ) -> None:
        self.table, self.iterations = TableConfig.load(table), _iterations(effort)
        self.blueprint = seated_agent(blueprint, self.table, "the blueprint")
        if is_bot(self.blueprint) or remembers(self.blueprint):
            raise HoldemError(
                "search needs a blueprint that says how it plays every holding: a policy or a "
                "range player that does not remember"
            )
        if self.table.endgame and self.table.endgame.cards_to_come:
            raise HoldemError("search deals from the whole deck, and this table has cards_to_come")
        if not _bets_after_the_flop(self.table):
            raise HoldemError(
                "search solves the betting after the flop, and at this table whoever plays a hand "
                "is all-in before it; play the blueprint itself, such as `pretrained`"
            )
        self.any_seats = getattr(self.blueprint, "any_seats", False)
        self._preflop: dict[PublicState, Play] = {}
        self._solved = Latest[Subgame](_KEPT)
        load_kernels()

    def _searches(self, state: PublicState) -> bool:
        first = min(self.first_street, state.table.streets - 1)
        return state.street >= first and len(live_seats(state)) == 2

    def _blueprint_ranges(self, state: PublicState, seat: int) -> Ranges:
        (other,) = set(live_seats(state)) - {seat}
        trackers = [RangeTracker(self.blueprint, self._preflop, doubt) for doubt in (0, DOUBT)]
        for tracker, each in zip(trackers, (seat, other), strict=True):
            tracker.follow(state, each)
        return Ranges(*(tracker.weights for tracker in trackers))

    def _menu(self, sizes: Sizes, state: PublicState) -> Menu:
        return Menu(sizes, state.street, raises_so_far(state))

    def _solve(
        self, state: PublicState, seat: int, start: Callable[[], tuple[Ranges, Alternative | None]]
    ) -> _Place:
        def solve() -> Subgame:
            given = state, seat, *start()
            try:
                return Subgame(*given, self._menu(USUAL, state), self.iterations)
            except MemoryError:
                self._solved.clear()
            return Subgame(*given, self._menu(COARSE, state), self.iterations)

        game = self._solved.get((state, seat), solve)
        return _Place(game, game.root, (), game.ranges)

    def _after(self, place: _Place, action: Action, state: PublicState, seat: int) -> _Place:
        """Where an action leads from a place. `state` is the decision that follows it."""
        game, node, ranges = place.game, place.node, place.ranges
        own, chances = node.player == game.player, game.play(node).get(action)
        onward = ranges if chances is None else ranges.after(chances, own)
        if state.street > node.street:
            return self._solve(state, seat, lambda: (onward, None))
        if chances is not None and chances @ (ranges.own if own else ranges.other) >= _RARE:
            return _Place(game, node.children[action], (*place.actions, action), onward)
        if own:
            return self._solve(state, seat, lambda: (onward, None))
        return self._solve(
            state, seat, lambda: (ranges, Alternative(game.values(place.actions), node.hand.pot))
        )

    def _place(self, state: PublicState, seat: int) -> _Place:
        """Follows the hand from where the search began. All on the way is solved once."""
        steps = [(at, action) for at, action in state.path() if self._searches(at)]
        first, *later = [*(at for at, _ in steps), state]
        place = self._solve(first, seat, lambda: (self._blueprint_ranges(first, seat), None))
        for (_, action), onward in zip(steps, later, strict=True):
            place = self._after(place, action, onward, seat)
        return place

    def range_strategy(self, state: PublicState) -> Play:
        """Its actions at a decision, and every holding's chance of each: see `RangePlayer`."""
        if not self._searches(state):
            return RangeTracker(self.blueprint, self._preflop).play(state)
        place = self._place(state, state.actor)
        return place.game.play(place.node)

    def opponent_values(self, state: PublicState, seat: int) -> dict[Action | None, Array] | None:
        """What it expects each of its opponent's holdings to net in the hand, if it has `seat`.

        That is in chips, after each action of its tree, and under None at the decision itself.
        Where it does not search, there are none. Matches use them to take out luck.
        """
        if not self._searches(state):
            return None
        place = self._place(state, seat)
        lines = {each: (*place.actions, each) for each in place.node.children}
        return {
            key: place.game.values(line) for key, line in [(None, place.actions), *lines.items()]
        }

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_preflop": {}}
