"""The three kinds of agent, what they may declare, and the tables that they fit."""

from collections.abc import Awaitable, Mapping
from typing import Any, Protocol, TypeAlias

from holdem_env.arrays import Array
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import PathLike
from holdem_env.game.actions import Action
from holdem_env.game.public import PublicState
from holdem_env.game.view import View
from holdem_env.layout import OBSERVATION_VERSION
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import RaiseSize, parse_sizes


class Policy(Protocol):
    """An agent that maps observations to distributions, the same view always to the same one.

    Any object with `probabilities` is one. It may also declare:

    - `raise_sizes`: the sizes behind its numbered raises, by default the table's;
    - `observation_version`: the layout that it reads;
    - `suit_symmetric`: True if renaming the suits never changes its answer;
    - `table`: the TableConfig that it was made for, so that another game refuses it;
    - `any_seats`: True if it plays that game with any number of seats;
    - `remembers`: True if earlier hands change its answers. Matches then repeat no deal, and the
      best responses that ask about every holding refuse it.
    """

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The chance of each numbered action, as an array or a torch tensor like `action_masks`.

        `observations` is float32 with a row for each decision, and `action_masks` has a row
        with 1 for each legal action. Each row of the answer sums to 1 over the legal actions.
        """


class RangePlayer(Protocol):
    """An agent that is told no cards of its own, and says how it plays every holding.

    Any object with `range_strategy` is one. It must give the same state the same answer, in
    whatever order it is asked, as tools also ask about hands that were never played. It may
    declare `raise_sizes`, `suit_symmetric`, `table` and `any_seats`, as a `Policy` does.
    """

    def range_strategy(self, state: PublicState) -> Mapping[Action, Array | float]:
        """The actions that it takes here, any legal RaiseTo included, and the chances of each.

        Those are one number for all holdings, or 1,326 in the order of `Range.weights`. Each
        holding's chances sum to 1, unless the board rules it out.
        """


class Bot(Protocol):
    """An agent that answers one View at a time, in exact chips.

    Any object with `act` is one. One that remembers may also have `hand_over(view)`, which is
    told the end of each hand, and `reset()`, to start afresh. Any of the three methods may be
    `async def`. Matches repeat no deal for a bot, unless it declares `remembers = False`.
    """

    def act(self, view: View) -> Action | Awaitable[Action]:
        """0 to fold, 1 to check or call, a numbered raise or a RaiseTo. See `view.legal`."""


Agent: TypeAlias = Policy | RangePlayer | Bot
"""Whatever can play: a Policy, a RangePlayer or a Bot."""

AgentLike: TypeAlias = Agent | PathLike
"""An agent, or whatever names one to `holdem_agents.load_agent`."""


def is_policy(agent: Any) -> bool:
    """Whether it answers observations. An agent of several kinds plays as a policy if it can."""
    return callable(getattr(agent, "probabilities", None))


def is_range_player(agent: Any) -> bool:
    """Whether it answers public states."""
    return callable(getattr(agent, "range_strategy", None))


def is_bot(agent: Any) -> bool:
    """Whether it answers only with single actions, so that its chances are unknown."""
    return not is_policy(agent) and not is_range_player(agent)


def remembers(agent: Any) -> bool:
    """Whether it must meet no deal twice: as it declares, or else if it is a bot."""
    return bool(getattr(agent, "remembers", is_bot(agent)))


def raise_sizes_of(agent: Any, table: TableConfig) -> tuple[RaiseSize, ...]:
    """The sizes behind the agent's numbered actions: its own, or else the table's."""
    sizes = getattr(agent, "raise_sizes", None)
    try:
        return table.raise_sizes if sizes is None else parse_sizes(sizes)
    except ConfigError as error:
        raise ConfigError(f"the agent's raise_sizes: {error}") from None


def check_fit(agent: Any, table: TableConfig, name: str = "the agent") -> None:
    """Raises unless the agent can play at this table."""
    if is_bot(agent) and not callable(getattr(agent, "act", None)):
        raise HoldemError(
            f"{name} needs probabilities(observations, action_masks) or act(view) or "
            "range_strategy(state)"
        )
    if (
        version := getattr(agent, "observation_version", OBSERVATION_VERSION)
    ) != OBSERVATION_VERSION:
        raise HoldemError(
            f"{name} reads observation version {version!r}, and this release gives version "
            f"{OBSERVATION_VERSION}; upgrade holdem-env"
        )
    own = getattr(agent, "table", None)
    if isinstance(own, TableConfig):
        made, given = (
            f"{t.num_players}-player {t.betting.replace('_', ' ')}" for t in (own, table)
        )
        if own.betting != table.betting if getattr(agent, "any_seats", False) else made != given:
            raise HoldemError(
                f"{name} was made for {made} and does not fit this {given} table; "
                "choose a table with the same betting structure and number of players"
            )
        others = (key for key, value in own if value != getattr(table, key))
        for key in others if getattr(agent, "only_its_table", False) else ():
            if key != "raise_sizes":
                raise HoldemError(f"{name} plays only at its own table, whose {key} differs")
    raise_sizes_of(agent, table)
