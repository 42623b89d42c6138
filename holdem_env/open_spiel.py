"""Any table as an OpenSpiel game. It needs the `open-spiel` extra, and importing it registers it.

    import holdem_env.open_spiel, pyspiel
    game = pyspiel.load_game("holdem_env", {"table": "leduc"})

Players are seats, with the button last. Actions are the table's numbered ones, and returns are in
big blinds. Chance deals each seat a holding, by its place among the 1,326, and then the board a
card at a time. Tensors are observations.
"""

import math
from typing import Any

import numpy as np
import pyspiel

from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS
from holdem_env.cards.notation import CARD_NAMES, card_names
from holdem_env.cards.sets import card_sets
from holdem_env.cards.showdowns import Showdown
from holdem_env.errors import ConfigError
from holdem_env.game.actions import RaiseTo
from holdem_env.game.endgames import opening
from holdem_env.game.hand import Hand
from holdem_env.layout import observation_size
from holdem_env.limits import MAX_PLAYERS
from holdem_env.table.config import TableConfig

_KINDS = pyspiel.GameType
_MOST_ACTIONS = 10**6  # in a hand


def _game_type(raked: bool) -> Any:
    return pyspiel.GameType(
        short_name="holdem_env",
        long_name="Texas Hold'em (holdem-env)",
        dynamics=_KINDS.Dynamics.SEQUENTIAL,
        chance_mode=_KINDS.ChanceMode.EXPLICIT_STOCHASTIC,
        information=_KINDS.Information.IMPERFECT_INFORMATION,
        utility=_KINDS.Utility.GENERAL_SUM if raked else _KINDS.Utility.ZERO_SUM,
        reward_model=_KINDS.RewardModel.TERMINAL,
        max_num_players=MAX_PLAYERS,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"table": "no-limit"},
    )


def _bounds(table: TableConfig) -> tuple[int, float]:
    """On the actions of a hand, and on the big blinds that a player can lose in it."""
    stack, players = max(table.starting_stacks), table.num_players
    bets = [table.small_bet, table.small_bet, table.big_bet, table.big_bet][: table.streets]
    given = table.max_raises
    caps = given if isinstance(given, tuple) else [given] * table.streets
    raises = [
        min(math.inf if cap == "none" else cap, stack // bet + players)
        for cap, bet in zip(caps, bets, strict=True)
    ]
    if (actions := players * sum(each + 1 for each in raises)) > _MOST_ACTIONS:
        raise ConfigError("OpenSpiel needs a bound on a hand's length; set max_raises or stacks")
    if table.betting == "fixed_limit":
        forced = np.max(table.ante) + max((table.big_blind, *table.straddles))
        stack = min(stack, int(forced + np.dot(raises, bets)))
    return int(actions), stack / table.big_blind


class HoldemGame(pyspiel.Game):
    """The game. Its parameter `table` is a preset's name or a table file."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.table = table = TableConfig.load((params or {}).get("table", "no-limit"))
        actions, loss = _bounds(table)
        info = pyspiel.GameInfo(
            num_distinct_actions=table.num_actions,
            max_chance_outcomes=len(HOLDINGS),
            num_players=table.num_players,
            min_utility=-loss,
            max_utility=loss * (table.num_players - 1),
            utility_sum=None if table.rake else 0.0,
            max_game_length=actions,
        )
        super().__init__(_game_type(bool(table.rake)), info, params or {})

    def new_initial_state(self) -> "HoldemState":
        """A hand before its deal."""
        return HoldemState(self)

    def max_chance_nodes_in_history(self) -> int:
        """A holding for each seat, and the board."""
        return self.table.num_players + 5

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        """What one player knows, which is both its observation and its information state."""
        own = pyspiel.PrivateInfoType.SINGLE_PLAYER
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not wanted.public_info or wanted.private_info != own:
            raise ConfigError("this game is observed only as one player sees it")
        return _Observer(self.table)


class HoldemState(pyspiel.State):
    """A hand whose cards are those that chance has dealt so far."""

    def __init__(self, game: HoldemGame) -> None:
        super().__init__(game)
        self._holes: list[list[int]] = []
        self._board = list(opening(game.table).board) if game.table.endgame else []
        self._actions: list[int] = []
        self._hand = Hand(game.table, 0)  # whose other cards mean nothing, and are never shown

    @property
    def _dealing_holes(self) -> bool:
        return len(self._holes) < self._hand.table.num_players

    def current_player(self) -> int:
        """The seat to act, or chance, or nobody."""
        hand = self._hand
        if self._dealing_holes or (hand.street and len(self._board) < hand.street + 2):
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if hand.actor is None else hand.actor

    def is_terminal(self) -> bool:
        """Whether the hand is over."""
        return self.current_player() == pyspiel.PlayerId.TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._hand.legal_actions())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each holding or card that can come next, with its chance."""
        table = self._hand.table
        used = [*self._board, *(card for hole in self._holes for card in hole)]
        if not self._dealing_holes:
            deck = opening(table).deck if table.endgame else range(52)
            cards = [card for card in deck if card not in used]
            return [(card, 1 / len(cards)) for card in cards]
        weights = 1.0 * (HOLDING_SETS & card_sets(np.array(used)) == 0)
        if table.endgame:
            first, second = opening(table).ranges
            weights *= second if self._holes else first * Showdown(self._board).facing(second)
        (places,) = np.nonzero(weights > 1e-12 * weights.max())
        return list(zip(places.tolist(), (weights[places] / weights.sum()).tolist(), strict=True))

    def _apply_action(self, action: int) -> None:
        if not self.is_chance_node():
            self._hand.step(action)
            self._actions.append(action)
            return
        if self._dealing_holes:
            self._holes.append(HOLDINGS[action, ::-1].tolist())
        else:
            self._board.append(action)
        if not self.is_chance_node():
            self._hand = Hand(self._hand.table, 0, hole_cards=self._holes, board=self._board)
            for each in self._actions:
                self._hand.step(each)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            holding = "".join(card_names(HOLDINGS[action, ::-1]))
            return holding if self._dealing_holes or action >= 52 else CARD_NAMES[action]
        if isinstance(played := self._hand.legal_actions().get(action), RaiseTo):
            return f"raise to {played.amount}"
        call = "call" if self._hand.legal.call_amount else "check"
        return ("fold", call)[action] if action < 2 else f"raise {action}"

    def returns(self) -> list[float]:
        """Each seat's net big blinds, or 0 until the hand is over."""
        table, payoffs = self._hand.table, self._hand.payoffs
        if payoffs is None or not self.is_terminal():
            return [0.0] * table.num_players
        return [chips / table.big_blind for chips in payoffs]

    def _told(self, holes: list[list[int]]) -> str:
        board = [*sorted(self._board[:3]), *self._board[3:]]
        cards = ("".join(card_names(each)) for each in (*holes, board))
        return "|".join((*cards, ",".join(map(str, self._actions))))

    def __str__(self) -> str:
        return self._told(self._holes)


class _Observer:
    def __init__(self, table: TableConfig) -> None:
        self.tensor = np.zeros(observation_size(table.num_players), np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: HoldemState, player: int) -> None:
        waits = state.is_chance_node()
        self.tensor[:] = 0 if waits else state._hand.observe(player)["observation"]

    def string_from(self, state: HoldemState, player: int) -> str:
        return f"{player}|{state._told(state._holes[player : player + 1])}"


pyspiel.register_game(_game_type(raked=False), HoldemGame)
