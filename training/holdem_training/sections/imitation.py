"""The `[imitation]` section."""

from holdem_env.settings import Settings
from holdem_training.sections.values import Count, Weight


class ImitationConfig(Settings):
    """How the play in the `imitate` files is cloned."""

    players: tuple[str, ...] | None = None
    epochs: Count = 30
    minibatch: Count = 256
    learning_rate: Weight = 2e-3
