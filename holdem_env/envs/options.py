"""The environments' options, typed for the calls that pass them on as `**options`.

A test holds each TypedDict against the class that takes its keys.
"""

from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from holdem_env.envs.actions import Actions
from holdem_env.envs.observations import Observation
from holdem_env.envs.starts import StartOptions
from holdem_env.errors import ConfigError
from holdem_env.game.hand import Hand
from holdem_env.game.protocols import AgentLike
from holdem_env.game.session_rules import BlindSchedule
from holdem_env.table.keys import RuleKeys, TableKeys

OnIllegal: TypeAlias = Literal["raise", "check_fold"]
OnHand: TypeAlias = Callable[[Hand], object]
Opponents: TypeAlias = AgentLike | Sequence[AgentLike]


class SessionOptions(RuleKeys, total=False):
    """The keywords of `session_rules`, but for `stacks`."""

    hands: int | None
    freeze_out: bool
    blind_schedule: BlindSchedule
    prizes: Sequence[float]
    icm: bool
    all_in_ev: bool | int


class RuleOptions(SessionOptions, TableKeys):
    """All its keywords."""


class _PlayOptions(RuleOptions, total=False):
    observation: Observation
    actions: Actions
    start: StartOptions | None
    on_illegal: OnIllegal
    on_hand: OnHand | None


class EnvOptions(_PlayOptions, total=False):
    """The keywords of the PettingZoo environment."""

    keep_seats: bool
    render_mode: str | None


class LearnerOptions(_PlayOptions, total=False):
    """The keywords of LearnerTables, and so of the Gymnasium and Stable-Baselines3 adapters."""

    opponents: Opponents


def substitutes(on_illegal: str) -> bool:
    """Whether an illegal action becomes a check or fold instead of an error."""
    if on_illegal not in ("raise", "check_fold"):
        raise ConfigError(f'on_illegal must be "raise" or "check_fold", not {on_illegal!r}')
    return on_illegal == "check_fold"
