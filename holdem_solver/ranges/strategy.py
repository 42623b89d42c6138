"""An agent's strategy and range at the end of a betting line."""

from dataclasses import dataclass, field

import numpy as np

from holdem_env import Action, Agent, HoldemError, PublicState, Range, TableConfig
from holdem_env.cards.notation import Cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.game.agents import seated_agent
from holdem_env.game.lines import hand_after
from holdem_env.game.protocols import AgentLike
from holdem_env.settings import whole_number
from holdem_env.table.config import TableLike
from holdem_solver.ranges.asking import ask, require_chances
from holdem_solver.ranges.tracker import RangeTracker


def live_seats(state: PublicState) -> list[int]:
    """Those who have not folded, in the order in which they act after the flop."""
    seats, status = state.table.num_players, state.status
    clockwise = ((state.button + step) % seats for step in range(1, seats + 1))
    return [seat for seat in clockwise if status[seat] in ("active", "all_in")]


@dataclass(frozen=True)
class Strategy:
    """How an agent or a solution plays one decision.

    Attributes:
        line, board: The decision: every action from the hand's first, and the cards that are out.
        player: Who acts: 0 out of position, 1 in position, and so on if more are in the hand.
        range: That player's range here: each holding's weight times its chance to come this way.
            An action that no holding ever takes leaves the range as it was.
        actions: What the player may do: 0 to fold, 1 to check or call, and each RaiseTo.
        overall: How often the whole range takes each action.
        holdings: The same for each holding, by names such as "AsKd", the higher card first.
        values: From `Solution.strategy`: by holding, what each action is worth in chips. As in
            `Solution.values`, that is its share of the pot less what it has bet since the spot.
        equity: Likewise: by holding, its share of the pot if the hand were checked down against
            the opponent's range here. Both leave out a holding that blocks that whole range.
    """

    line: str
    board: tuple[str, ...]
    player: int
    range: Range
    actions: tuple[Action, ...]
    overall: tuple[float, ...]
    holdings: dict[str, tuple[float, ...]]
    values: dict[str, tuple[float, ...]] = field(default_factory=dict, repr=False, compare=False)
    equity: dict[str, float] = field(default_factory=dict, repr=False, compare=False)

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update({"values": {}, "equity": {}} | state)  # release 2 had neither


def strategy_at(agent: Agent, state: PublicState) -> Strategy:
    """The Strategy of a policy or a range player."""
    (tracker := RangeTracker(agent)).follow(state, state.actor)
    held, play = Range(tracker.weights), ask(agent, state)
    chances, places = np.transpose(list(play.values())), np.flatnonzero(tracker.dealt)[::-1]
    return Strategy(
        state.line,
        state.board,
        live_seats(state).index(state.actor),
        held,
        tuple(play),
        tuple(np.average(chances, axis=0, weights=held.weights).tolist()),
        {HOLDING_NAMES[place]: tuple(chances[place].tolist()) for place in places},
    )


def _seated(
    agent: AgentLike, table: TableLike, line: str, board: Cards
) -> tuple[Agent, PublicState]:
    table = TableConfig.load(table)
    return require_chances(seated_agent(agent, table)), PublicState(hand_after(table, line, board))


def agent_strategy(
    agent: AgentLike, table: TableLike, line: str = "", board: Cards = ""
) -> Strategy:
    """How an agent plays every holding after a betting line, and its range there.

    >>> play = agent_strategy("equity", "no-limit", "r6 r18")
    >>> str(play.range), play.actions[:2], play.holdings["7s2d"][:2]
    ('QQ+', (0, 1), (1.0, 0.0))

    Args:
        agent: A policy, a range player or a `Solution`, or what names one to `load_agent`.
        table: A preset's name, a table file or a TableConfig.
        line: Everybody's actions from the first on, as in "r6 c / k". It must not end the hand.
        board: The cards that are out by the end of the line.
    """
    return strategy_at(*_seated(agent, table, line, board))


def agent_range(
    agent: AgentLike, table: TableLike, line: str, board: Cards = "", seat: int | None = None
) -> Range:
    """The range with which an agent plays one seat's part of a betting line.

    Each holding's weight is the chance that the agent takes all those actions with it. A raise
    of a size that the agent does not have counts in part as each of its neighbours.

    >>> str(agent_range("equity", "no-limit", "r6", seat=1))
    'QQ+'

    Args:
        agent, table, line, board: As for `agent_strategy`.
        seat: By default the one to act. The button has the last seat.

    Raises:
        HoldemError: For bad input, and if the agent never plays this way.
    """
    player, state = _seated(agent, table, line, board)
    seat = state.actor if seat is None else whole_number(seat, 0, len(state.bets) - 1, "seat")
    for number in (tracker := RangeTracker(player)).follow(state, seat):
        so_far = [*(at for at, _ in state.path()), state][number].line
        raise HoldemError(
            f"the agent never takes action {number} of the line, the last of "
            f"'{so_far.rstrip(' /')[-200:]}', so it has no range there"
        )
    return Range(tracker.weights)
