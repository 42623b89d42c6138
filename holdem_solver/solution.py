"""Solution: a solved spot, to be asked about, saved and played."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS, holding_index
from holdem_env.cards.notation import Cards, parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.cards.ranges import Range
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.game.actions import Action
from holdem_env.game.lines import line_of
from holdem_env.layout import OBSERVATION_VERSION, observation_size
from holdem_solver.asking import CARDS, HOLE, board_in
from holdem_solver.following import along, node_for, offered_number
from holdem_solver.layout import Layout
from holdem_solver.sizes import Bets, in_order
from holdem_solver.spot import Spot
from holdem_solver.stored import VERSION, read_solution, write_solution
from holdem_solver.tree import Node


class Outcome(NamedTuple):
    values: tuple[float, float]
    exploitability: float
    iterations: int
    seconds: float


@dataclass(frozen=True)
class Strategy:
    """How a solution plays one decision.

    Attributes:
        line, board: The decision: every action from the hand's first, and the cards that are out.
        player: Who acts: 0 out of position, 1 in position.
        range: That player's range here: each holding's weight times its chance to come this way.
            An action that no holding ever takes leaves the range as it was.
        actions: What the player may do: 0 to fold, 1 to check or call, and each RaiseTo.
        overall: How often the whole range takes each action.
        holdings: The same for each holding, by names such as "AsKd", the higher card first.
    """

    line: str
    board: tuple[str, ...]
    player: int
    range: Range
    actions: tuple[Action, ...]
    overall: tuple[float, ...]
    holdings: dict[str, tuple[float, ...]]


class Solution:
    """What `solve` returns: both players' strategies from a spot to the end of the hand.

    It is a policy for hands that pass through its spot, such as those of `spot.deal()`.

    Attributes:
        spot: The `Spot` that was solved.
        sizes: The bet sizes, by the name of the street.
        values: The chips that each player expects from the pot, less what they bet from here on.
        exploitability: What a best response gains, in percent of the pot: the mean of the seats.
        iterations: How many the solve took.
        seconds: How long it took, the building of the tree included.
        table, raise_sizes: What it plays by as a policy.
    """

    observation_version = OBSERVATION_VERSION

    def __init__(self, layout: Layout, totals: Array, outcome: Outcome) -> None:
        self._layout, self._totals, self._outcome = layout, totals, outcome
        self.spot, self.table, self.sizes = layout.spot, layout.spot.table, layout.bets.sizes
        self.values, self.exploitability, self.iterations, self.seconds = outcome
        every_size = in_order(size for sizes in self.sizes.values() for size in sizes)
        one_size = self.table.betting == "fixed_limit" or not every_size
        self.raise_sizes = self.table.raise_sizes if one_size else every_size
        self._decision = lru_cache(maxsize=4096)(self._find_decision)

    def _chances(self, node: Node, cards: Sequence[int]) -> Array:
        """(1326, actions), given the cards after the spot's. Outside the range they are all 0."""
        assert node.player is not None
        board, swap = self._layout.board.after(cards[: node.street - self._layout.root.street])
        totals = self._layout.numbers(self._totals, node, board).astype(np.float64)
        totals[totals.sum(axis=1) == 0] = 1  # in no solve, but a file may hold anything
        chances = np.zeros((len(HOLDINGS), len(node.children)))
        chances[board.swapped(node.player, swap)] = totals / totals.sum(axis=1, keepdims=True)
        return chances

    def strategy(self, line: str = "", cards: Cards = "") -> Strategy:
        """The play at the spot, or after a further `line` and the `cards` dealt along it.

        A line that leaves the tree raises HoldemError, which lists the sizes that it has there.
        """
        dealt = parse_cards(cards)
        path, node, hand = along(self._layout.root, line, [*parse_cards(self.spot.board), *dealt])
        assert node.player is not None
        chances = self._chances(node, dealt)
        weights = self.spot.ranges[node.player].without(dealt).weights
        for earlier, action in path:
            if earlier.player == node.player:
                chance = self._chances(earlier, dealt)[:, list(earlier.children).index(action)]
                weights = weights * (chance if weights @ chance else 1)
        held = np.flatnonzero(chances.any(axis=1))[::-1]
        return Strategy(
            line_of(hand),
            hand.board,
            node.player,
            Range(weights),
            tuple(node.children),
            tuple((weights @ chances / weights.sum()).tolist()),
            {HOLDING_NAMES[place]: tuple(chances[place].tolist()) for place in held},
        )

    def _find_decision(self, betting: bytes) -> tuple[Node | None, list[int]]:
        """For an observation without its cards: the node, and the numbers of its actions."""
        observation = np.r_[np.zeros(CARDS.stop), np.frombuffer(betting, np.float32)]
        if (node := node_for(self._layout.root, observation)) is None:
            return None, []
        numbers = {a: n for n, a in node.hand.legal_actions(self.raise_sizes).items()}
        return node, [numbers[action] for action in node.children]

    def _answer(self, observation: Array, mask: Array, holdings: Array) -> Array:
        """The chances for these holdings in one situation."""
        board, own = board_in(observation), parse_cards(self.spot.board)
        try:
            if sorted(board[: len(own)]) != sorted(own):
                raise HoldemError("this hand has another board")
            node, numbers = self._decision(observation[CARDS.stop :].tobytes())
        except HoldemError as error:
            raise HoldemError(
                f"a solution plays only from its spot, '{self.spot.line}' on "
                f"{' '.join(self.spot.board)}, and {error}"
            ) from None
        out = np.zeros((len(holdings), len(mask)), np.float32)
        if node is None:
            out[:, 1] = 1
            return out
        chances = self._chances(node, board[len(own) :])[holdings]
        for column, number in enumerate(numbers):
            out[:, offered_number(number, mask)] += chances[:, column]
        out[~chances.any(axis=1), 0 if mask[0] else 1] = 1
        return out

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The chance of each numbered action, for masks that were made with its `raise_sizes`.

        It takes a bet that its tree lacks for the nearest that it has, and checks or calls where
        the tree has none. With a holding outside its range it checks or folds.
        """
        observations, masks = np.asarray(observations, np.float32), np.asarray(action_masks)
        widths = observation_size(self.table.num_players), 2 + len(self.raise_sizes)
        if (observations.shape, masks.shape) != tuple((len(masks), width) for width in widths):
            raise HoldemError(
                f"a solution needs observations of its own table, and masks for its own raise "
                f"sizes, {list(self.raise_sizes)}; holdem_env.choose_action builds them"
            )
        holdings = holding_index(observations[:, HOLE].nonzero()[1].reshape(-1, 2))
        situations, out = defaultdict(list), np.zeros(masks.shape, np.float32)
        for row, public in enumerate(observations[:, HOLE.stop :]):
            situations[public.tobytes()].append(row)
        for rows in situations.values():
            out[rows] = self._answer(observations[rows[0]], masks[rows[0]], holdings[rows])
        return out

    def save(self, path: PathLike) -> None:
        """Writes it as one file, by custom `NAME.solution`, whole or not at all."""
        spot = self.spot
        about = {
            "table": spot.table.model_dump(),
            "line": spot.line,
            "board": "".join(spot.board),
            "ranges": list(map(str, spot.ranges)),
            "sizes": self.sizes,
            "max_raises": self._layout.bets.max_raises,
        }
        write_solution(path, about | self._outcome._asdict(), self._totals)

    @classmethod
    def load(cls, path: PathLike) -> "Solution":
        """Reads what `save` wrote. A file holds no code."""
        about, totals = read_solution(path)
        try:
            spot = Spot(dict(about["table"]), about["line"], about["board"], *about["ranges"])
            layout = Layout(spot, Bets.of(about["sizes"], about["max_raises"]))
            first, second = map(float, about["values"])
            figures = float(about["exploitability"]), int(about["iterations"])
            outcome = Outcome((first, second), *figures, float(about["seconds"]))
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
            raise HoldemError(f"{path} is damaged: its description is wrong: {error}") from None
        if totals.shape != (layout.size,) or not 0 <= totals.min() <= totals.max() < np.inf:
            raise HoldemError(f"{path} is damaged: its strategy does not fit its tree")
        return cls(layout, totals, outcome)

    def __reduce__(self) -> tuple[object, ...]:
        """The tree is built again, as it is made of hands that would fill the pickle."""
        return _rebuilt, (VERSION, self.spot, self._layout.bets, self._totals, self._outcome)

    def __repr__(self) -> str:
        return f"<Solution of {self.spot!r}, exploitable for {self.exploitability:.3g}%>"


def _rebuilt(version: int, spot: Spot, bets: Bets, totals: Array, outcome: Outcome) -> Solution:
    if version != VERSION:
        raise HoldemError(f"this solution was pickled as version {version}; upgrade holdem-env")
    return Solution(Layout(spot, bets), totals, outcome)
