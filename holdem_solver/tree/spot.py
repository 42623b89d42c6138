"""Spot: a point after the flop at which two players are left, and their ranges."""

from collections.abc import Sequence

import numpy as np

from holdem_env import Hand, HoldemError, PublicState, Range, TableConfig
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS
from holdem_env.cards.notation import Cards, parse_cards
from holdem_env.cards.ranges import RangeLike, deal_from
from holdem_env.cards.showdowns import Showdown
from holdem_env.files import quoted
from holdem_env.game.agents import seated_agent
from holdem_env.game.events import played_actions
from holdem_env.game.lines import hand_after, line_of
from holdem_env.game.protocols import AgentLike
from holdem_env.limits import MAX_CHIPS
from holdem_env.settings import whole_number
from holdem_env.table.config import TableLike
from holdem_env.table.setup import seed_value
from holdem_solver.ranges.strategy import agent_range
from holdem_solver.tree.endgames import checked_to, endgame_table
from holdem_solver.tree.nodes import players_of


def _range_on(board: tuple[str, ...], given: RangeLike, name: str) -> Range:
    try:
        return Range(given).without(board)
    except HoldemError as error:
        raise HoldemError(f"{name}: {error}") from None


class Spot:
    """A point on the flop, turn or river at which two players are left, and their ranges.

    One is out of position (OOP), which means first to act on each street, and the other is in
    position (IP). Pairs of values go in that order.

    >>> spot = Spot("no-limit", "r6 c / k k", "Ks7d2c9h", oop="77,22,KQs", ip="AA,AKs")
    >>> spot.pot, spot.seats, len(spot.ranges[0])
    (12, (0, 1), 9)

    Args:
        table: A preset's name, a table file or a TableConfig, with any number of seats. At an
            endgame, the line and the board go on from the table's, and so do the ranges' defaults.
        line: Everybody's actions from the first on, as in "r6 c / k". It may end mid-street.
        board: The cards that are out by the end of the line.
        oop, ip: The ranges at this point, each a `Range` or its text. By default any holding.

    Attributes:
        table, line, board: As given: a TableConfig, a line in chips, and a tuple of cards.
        ranges: The two ranges, less what the board rules out.
        seats: The two players' seats. The button has the table's last.
        pot: The chips in the middle, this street's bets included.
    """

    def __init__(
        self,
        table: TableLike,
        line: str = "",
        board: Cards = "",
        oop: "RangeLike | None" = None,
        ip: "RangeLike | None" = None,
    ) -> None:
        self.table = TableConfig.load(table)
        dealt = "any", "any"
        if endgame := self.table.endgame:
            if endgame.cards_to_come:
                raise HoldemError(
                    "a spot deals from the whole deck, and this table has cards_to_come"
                )
            board, dealt = hand_after(self.table, line, board).board, (endgame.oop, endgame.ip)
            self.table, line = self.table.replace(endgame=None), f"{endgame.line} {line}"
        if not line.strip() or not (hand := hand_after(self.table, line, board)).street:
            raise HoldemError(
                "a spot is on the flop, turn or river; give the line that leads there, as in "
                "'r6 c', and the board"
            )
        self.line, self.board, self.pot = line_of(hand), hand.board, hand.pot
        self.seats, self._actions = players_of(PublicState(hand)), played_actions(hand.events())
        oop, ip = dealt[0] if oop is None else oop, dealt[1] if ip is None else ip
        self.ranges = _range_on(self.board, oop, "oop"), _range_on(self.board, ip, "ip")
        first, second = (HOLDING_SETS[each.weights > 0] for each in self.ranges)
        if (first[:, None] & second).all():
            raise HoldemError(
                f"oop ({quoted(self.ranges[0])}) and ip ({quoted(self.ranges[1])}) always need "
                "the same card, so they cannot be dealt together"
            )

    @classmethod
    def of_agent(
        cls, agent: AgentLike, table: TableLike, line: str = "", board: Cards = ""
    ) -> "Spot":
        """The spot with both ranges from an agent's own play of the line: see `agent_range`."""
        spot = cls(table, line, board)
        player = seated_agent(agent, table := TableConfig.load(table))
        ranges = (agent_range(player, table, line, spot.board, seat) for seat in spot.seats)
        return cls(table, line, spot.board, *ranges)

    @classmethod
    def of_pot(
        cls,
        pot: int,
        stack: int,
        board: Cards,
        oop: "RangeLike | None" = None,
        ip: "RangeLike | None" = None,
        table: TableLike | None = None,
    ) -> "Spot":
        """The start of a street, from the chips in the `pot` and the smaller `stack` behind.

        >>> spot = Spot.of_pot(55, 975, "KsTh7s4d")
        >>> spot.pot, min(spot.state().stacks)
        (55, 975)

        It is no limit with a least bet of one chip, unless a `table` gives its betting and rake.
        """
        given = TableConfig.load(
            {"small_blind": 1, "big_blind": 1, "big_bet": 1} if table is None else table
        )
        pot = whole_number(pot, 2 * given.big_blind, MAX_CHIPS, "pot")
        stack, street = whole_number(stack, 1, MAX_CHIPS, "stack"), len(parse_cards(board)) - 2
        if street < 1:
            raise HoldemError("a spot is on the flop, turn or river; give its board")
        keys, line = checked_to(street, pot, stack, given.big_blind)
        return cls(given.replace(**keys, endgame=None), line, board, oop, ip)

    def endgame(self, raise_sizes: Sequence[float | str] | None = None) -> TableConfig:
        """A heads-up table whose every hand begins at this spot, to train and to measure at.

        >>> table = Spot("six-max", "r250 f f c f f", "Ks7d2c", "TT+,AK", "99-22").endgame([0.5])
        >>> hand = Hand(table, seed=0)
        >>> table.num_players, hand.board, hand.pot
        (2, ('Ks', '7d', '2c'), 650)

        Other seats and uneven stacks are left out, as they no longer matter. `raise_sizes` are by
        default those of the spot's table.
        """
        table = endgame_table(self.state(), self.ranges)
        return table if raise_sizes is None else table.replace(raise_sizes=raise_sizes)

    def state(self) -> PublicState:
        """The spot without its ranges."""
        return PublicState(hand_after(self.table, self.line, self.board))

    def deal(self, seed: int | None = None) -> Hand:
        """A hand at this spot, with the players' cards drawn from their ranges."""
        rng = np.random.default_rng(seed_value(seed) % 2**64)
        holes = dict(zip(self.seats, deal_from(self.ranges, 1, rng)[0].tolist(), strict=True))
        cards = [holes.get(seat) for seat in range(self.table.num_players)]
        hand = Hand(self.table, int(rng.integers(2**63)), hole_cards=cards, board=self.board)
        for action in self._actions:
            hand.step(action)
        return hand

    def __repr__(self) -> str:
        return f"<Spot {self.line!r} on {' '.join(self.board)}, pot {self.pot}>"


def require_spot(spot: object) -> Spot:
    """The argument, if it is a Spot."""
    if not isinstance(spot, Spot):
        raise HoldemError(f"give a Spot(table, line, board, oop, ip), not {quoted(spot)}")
    return spot


def starting_reaches(spot: Spot) -> tuple[list[Array], float]:
    """The ranges' weights, each summing to 1, and the share of their pairs that can be dealt.

    A holding that the whole other range blocks gets no weight, or it could drown the rest.
    """
    facing, given = Showdown(parse_cards(spot.board)).facing, [r.weights for r in spot.ranges]
    dealt = [own * (facing(other > 0) > 0) for own, other in (given, given[::-1])]
    reaches = [each / each.sum() for each in dealt]
    return reaches, float(reaches[0] @ facing(reaches[1]))
