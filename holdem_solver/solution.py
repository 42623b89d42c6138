"""Solution: a solved spot, to be asked about, saved and played."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from holdem_env import OBSERVATION_VERSION, Action, HoldemError, PublicState, RaiseTo
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS, holding_index
from holdem_env.cards.notation import Cards, parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.cards.showdowns import Showdown
from holdem_env.files import PathLike
from holdem_env.game.events import played_actions
from holdem_env.layout import observation_size
from holdem_env.table.setup import set_up
from holdem_env.tensor_file import read_arrays, write_arrays
from holdem_solver.memory import free_bytes, in_words
from holdem_solver.ranges.asking import CARDS, HOLE, Play, board_in
from holdem_solver.ranges.strategy import Strategy, strategy_at
from holdem_solver.tree.following import (
    Path,
    betting_of,
    node_after,
    observed_state,
    paths_for,
    require_same_betting,
)
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.locks import LEAST_CHANCE, PlainLocks, plain_locks
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.sizes import Bets
from holdem_solver.tree.spot import Spot, starting_reaches
from holdem_solver.worth import Worth

# Of files and pickles. They hold the strategy as `layout.py` lays it out, and change with that.
# Version 1 had no locks, and sizes only by street.
VERSION = 2
_LEAST_CHANCE = 1e-6  # of an opponent's action, so that it has a range in any line


class Outcome(NamedTuple):
    values: tuple[float, float]
    exploitability: float
    iterations: int
    seconds: float


class _Match(NamedTuple):
    """A decision of the tree that stands for a real one, and what its actions come to there."""

    path: Path
    share: float
    actions: list[Action]


class Solution:
    """What `solve` returns: both players' strategies from a spot to the end of the hand.

    It is a range player for hands that pass through its spot, such as those of `spot.deal()`, and
    unless it has sizes such as "3x" a policy too. It translates a bet that its tree lacks, and
    checks or calls where the tree has no bet left. A holding outside its range checks, and calls
    if its showdown value pays for that.

    Attributes:
        spot: The `Spot` that was solved.
        sizes: The bet sizes by the name of the street, and under longer keys those that differ.
        locks: The play that was fixed. The values and the exploitability take it as given.
        values: The chips that each player expects from the pot, less what they bet from here on.
        exploitability: What a best response gains, in percent of the pot: the mean of the seats.
        iterations: How many the solve took.
        seconds: How long it took, the building of the tree included.
        table, raise_sizes: What it plays by as a policy.
    """

    observation_version = OBSERVATION_VERSION

    def __init__(
        self,
        spot: Spot,
        bets: Bets,
        layout: Layout,
        totals: Array,
        outcome: Outcome,
        locks: PlainLocks,
    ) -> None:
        self._bets, self._layout, self._totals, self._outcome = bets, layout, totals, outcome
        self.spot, self.table, self.sizes, self.locks = spot, spot.table, bets.sizes, locks
        self.values, self.exploitability, self.iterations, self.seconds = outcome
        one_size = self.table.betting == "fixed_limit" or not bets.shares
        self.raise_sizes = self.table.raise_sizes if one_size else bets.shares
        if bets.has_multiples and self.table.betting != "fixed_limit":
            vars(self)["probabilities"] = None  # no list of shares of the pot gives those raises
        self._board = parse_cards(self.spot.board)
        self._observed = lru_cache(maxsize=4096)(self._find_observed)

    def _chances(self, node: Node, cards: Sequence[int]) -> Array:
        """(1326, actions), given the cards after the spot's. Outside the range they are all 0."""
        assert node.player is not None
        board, swap = self._layout.board.after(cards[: node.street - self._layout.root.street])
        chances = np.zeros((len(HOLDINGS), len(node.children)))
        chances[board.swapped(node.player, swap)] = self._layout.chances(self._totals, node, board)
        return chances * (chances > 2 * LEAST_CHANCE) if self.locks else chances

    @cached_property
    def _worth(self) -> Worth:
        worth = Worth(self._layout, starting_reaches(self.spot)[0], self._totals)
        self._totals = worth.totals
        return worth

    def strategy(self, line: str = "", cards: Cards = "") -> Strategy:
        """The play at the spot, or after a further `line` and the `cards` dealt along it.

        A line that leaves the tree raises HoldemError, which lists the sizes that it has there.
        """
        node, board = node_after(self._layout.root, line), self._board + parse_cards(cards)
        play = strategy_at(self, PublicState(node.hand, board))
        places, shares, pots = self._worth.at(node, board)
        order = np.argsort(places)[::-1]
        names = [HOLDING_NAMES[place] for place in places[order]]
        values = map(tuple, (self.spot.pot * pots[order]).tolist())
        equity = dict(zip(names, shares[order].tolist(), strict=True))
        return replace(play, values=dict(zip(names, values, strict=True)), equity=equity)

    @contextmanager
    def _from_spot(self, board: Sequence[int]) -> Iterator[list[int]]:
        """Gives the cards after the spot's, and explains an error by where the solution plays."""
        flop, rest = sorted(self._board[:3]), self._board[3:]
        try:
            if sorted(board[:3]) != flop or list(board[3 : len(self._board)]) != rest:
                raise HoldemError("this hand has another board")
            yield list(board[len(self._board) :])
        except HoldemError as error:
            raise HoldemError(
                f"a solution plays only from its spot, '{self.spot.line}' on "
                f"{' '.join(self.spot.board)}, and {error}"
            ) from None

    def _real_action(self, node: Node, action: Action, state: PublicState) -> Action:
        """A raise keeps its share of the pot."""
        if not isinstance(action, RaiseTo):
            return action
        sizes = self._bets(node)
        numbers = {each: n for n, each in node.hand.legal_actions(sizes).items()}
        return state.legal_actions([sizes[numbers[action] - 2]]).get(2, 1)

    def _depth(self, state: PublicState) -> int:
        """The decisions before the spot, at the state's table."""
        return (
            len(played_actions(self._layout.root.hand.events()))
            - set_up(state.table).opening_length
        )

    def _matches(self, state: PublicState) -> list[_Match]:
        root, steps = self._layout.root, list(state.path())[self._depth(state) :]
        require_same_betting((steps[0][0] if steps else state).hand(), betting_of(root.hand))
        return [
            _Match(path, share, [self._real_action(path[-1], a, state) for a in path[-1].children])
            for path, share in paths_for((root,), steps)
        ]

    def _calls(self, path: Path, state: PublicState, cards: Sequence[int]) -> Array:
        """The holdings for which a call pays, at a showdown now against the opponent's range."""
        other = 0 if path[-1].player else 1
        reach = self.spot.ranges[other].weights
        for node, child in pairwise(path):
            if node.player == other:
                place = list(node.children.values()).index(child)
                reach = reach * np.maximum(self._chances(node, cards)[:, place], _LEAST_CHANCE)
        call = state.legal.call_amount
        pot = state.pot + state.bets[state.actor] + call - max(state.bets)  # less what goes back
        showdown, reach = Showdown([*self._board, *cards]), reach / reach.max()
        return showdown.values(reach, 1, (1 - call / pot) / 2, -call / pot) > -1e-9

    def _play(
        self, state: PublicState, matches: list[_Match], cards: Sequence[int], wanted: Array
    ) -> Play:
        """The chances of the `wanted` holdings, given the cards after the spot's."""
        play: Play = defaultdict(lambda: np.zeros(len(wanted)))
        for path, share, actions in matches:
            chances = self._chances(path[-1], cards)[wanted]
            if (outside := ~chances.any(axis=1)).any():
                faces_bet = actions[0] == 0
                calls = self._calls(path, state, cards)[wanted[outside]] if faces_bet else 0
                chances[outside, np.asarray(calls, int)] = 1
            for action, each in zip(actions, chances.T, strict=True):
                play[action] += share * each
        play[1] += max(0, 1 - sum(match.share for match in matches))
        return dict(play)

    def range_strategy(self, state: PublicState) -> Play:
        """Its actions at a decision, and every holding's chance of each: see `RangePlayer`."""
        with self._from_spot(parse_cards(state.board)) as cards:
            return self._play(state, self._matches(state), cards, np.arange(len(HOLDINGS)))

    def starting_range(self, state: PublicState, seat: int) -> tuple[int, Array | float]:
        """The actions of this hand that come before the spot, and the seat's weights there."""
        self.range_strategy(state)  # which refuses a hand that does not pass through the spot
        seat = (seat - state.button + self._layout.root.hand.button) % self.table.num_players
        weights = {at: r.weights for at, r in zip(self.spot.seats, self.spot.ranges, strict=True)}
        return self._depth(state), weights.get(seat, 1.0)

    def _find_observed(self, betting: bytes) -> tuple[PublicState, list[_Match], dict[Action, int]]:
        """For an observation without its cards. The last is the number of each action."""
        state = observed_state(self._layout.root, np.frombuffer(betting, np.float32))
        numbers = {each: n for n, each in state.legal_actions(self.raise_sizes).items()}
        return state, self._matches(state), numbers

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The chance of each numbered action, for masks that were made with its `raise_sizes`."""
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
            with self._from_spot(board_in(first := observations[rows[0]])) as cards:
                state, matches, numbers = self._observed(first[CARDS.stop :].tobytes())
            for action, chances in self._play(state, matches, cards, holdings[rows]).items():
                out[rows, numbers[action]] = chances
        return out

    def save(self, path: PathLike) -> None:
        """Writes it as one file, by custom `NAME.solution`, whole or not at all."""
        spot = self.spot
        about = {
            "table": spot.table.model_dump(),
            "line": spot.line,
            "board": "".join(spot.board),
            "ranges": [each.text() for each in spot.ranges],
            "sizes": self.sizes,
            "max_raises": self._bets.max_raises,
            "locks": self.locks,
            **self._outcome._asdict(),
        }
        write_arrays(path, "solution", VERSION, {"totals": self._totals}, about)

    @classmethod
    def load(cls, path: PathLike) -> "Solution":
        """Reads what `save` wrote. A file holds no code."""
        if not os.path.isfile(path):
            raise HoldemError(f"cannot read {path}: there is no such file")
        if (size := os.path.getsize(path)) > free_bytes():
            raise HoldemError(f"{path} holds {in_words(size)}, which is more than the free memory")
        arrays, about = read_arrays(path, "solution", VERSION, size)
        if arrays.keys() != {"totals"} or (totals := arrays["totals"]).dtype != np.float32:
            raise HoldemError(f"{path} is damaged: it holds no strategy")
        try:
            spot = Spot(dict(about["table"]), about["line"], about["board"], *about["ranges"])
            bets = Bets.of(dict(about["sizes"]), about["max_raises"], typed=False)
            layout = Layout.of(spot, bets, locks := plain_locks(about.get("locks")))
            first, second = map(float, about["values"])
            figures = float(about["exploitability"]), int(about["iterations"])
            outcome = Outcome((first, second), *figures, float(about["seconds"]))
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
            raise HoldemError(f"{path} is damaged: its description is wrong: {error}") from None
        if totals.shape != (layout.size,) or not 0 <= totals.min() <= totals.max() < np.inf:
            raise HoldemError(f"{path} is damaged: its strategy does not fit its tree")
        return cls(spot, bets, layout, totals, outcome, locks)

    def __reduce__(self) -> tuple[object, ...]:
        """The tree is built again, as it is made of hands that would fill the pickle."""
        return _rebuilt, (VERSION, self.spot, self._bets, self._totals, self._outcome, self.locks)

    def __repr__(self) -> str:
        return f"<Solution of {self.spot!r}, exploitable for {self.exploitability:.3g}%>"


def _rebuilt(
    version: int,
    spot: Spot,
    bets: Bets,
    totals: Array,
    outcome: Outcome,
    locks: PlainLocks | None = None,
) -> Solution:
    if version > VERSION:
        raise HoldemError(f"this solution was pickled as version {version}; upgrade holdem-env")
    return Solution(spot, bets, Layout.of(spot, bets, locks), totals, outcome, locks or {})
