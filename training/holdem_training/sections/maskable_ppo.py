"""The `[maskable_ppo]` section."""

from typing import Annotated, Literal

from pydantic import Field

from holdem_env.settings import Settings
from holdem_training.sections.values import Count, Schedule, Share, Weight


class Sb3Config(Settings):
    """The settings of Stable-Baselines3's MaskablePPO."""

    envs: Annotated[int, Field(ge=1, le=2**14)] = 512
    n_steps: Annotated[int, Field(ge=2, le=512)] = 16
    batch_size: Annotated[int, Field(ge=2)] = 2048
    n_epochs: Count = 2
    learning_rate: Schedule = (1e-3, 1e-4)
    ent_coef: Schedule = (0.15, 0.08)
    clip_range: Weight = 0.2
    gae_lambda: Share = 0.95
    averaging: Share = 0.3
    pool_size: Annotated[int, Field(ge=1, le=100)] = 2
    pool_every: Count = 1  # against older snapshots, play swings between bluffing and folding
    pot_units: bool = False
    optimizer: Literal["adam", "muon"] = "adam"
