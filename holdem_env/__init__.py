"""Texas Hold'em for reinforcement learning: the rules, observations and environments."""

import gymnasium
import pettingzoo

from holdem_env.cards.equity import equity
from holdem_env.cards.ranges import Range
from holdem_env.cards.strength import HandRank, rank_hand, rank_hands
from holdem_env.earlier.modules import forward
from holdem_env.envs.aec import env, raw_env
from holdem_env.envs.batch import BatchStep, TableBatch
from holdem_env.envs.gym import HoldemGymEnv, HoldemVectorEnv
from holdem_env.errors import ConfigError, HoldemError, IllegalAction
from holdem_env.game.actions import Action, Legal, RaiseTo
from holdem_env.game.agents import choose_action
from holdem_env.game.answers import parse_action
from holdem_env.game.endgames import every_deal
from holdem_env.game.hand import Hand
from holdem_env.game.information import information_keys
from holdem_env.game.protocols import Agent, Bot, Policy, RangePlayer
from holdem_env.game.public import PublicState
from holdem_env.game.view import Event, Pot, View
from holdem_env.layout import OBSERVATION_VERSION, TOKENS_VERSION, Token, observation_layout
from holdem_env.table.config import TableConfig
from holdem_env.table.endgame import Endgame

__all__ = [
    "OBSERVATION_VERSION",
    "TOKENS_VERSION",
    "Action",
    "Agent",
    "BatchStep",
    "Bot",
    "ConfigError",
    "Endgame",
    "Event",
    "Hand",
    "HandRank",
    "HoldemError",
    "HoldemGymEnv",
    "HoldemVectorEnv",
    "IllegalAction",
    "Legal",
    "Policy",
    "Pot",
    "PublicState",
    "RaiseTo",
    "Range",
    "RangePlayer",
    "TableBatch",
    "TableConfig",
    "Token",
    "View",
    "choose_action",
    "env",
    "equity",
    "every_deal",
    "information_keys",
    "observation_layout",
    "parse_action",
    "rank_hand",
    "rank_hands",
    "raw_env",
]

pettingzoo.register("aec", "holdem_env/holdem-v0", "holdem_env:env")
gymnasium.register(
    "Holdem-v0", "holdem_env:HoldemGymEnv", vector_entry_point="holdem_env:HoldemVectorEnv"
)

forward(
    __name__,
    actions="game.actions",
    aec="envs.aec",
    batch="envs.batch",
    config="table.config",
    gym="envs.gym",
    hand="game.hand",
    learner="envs.single_agent",
    strength="cards.strength",
    table_setup="earlier.release_1",
    tables="game.tables",
    view="game.view",
)
