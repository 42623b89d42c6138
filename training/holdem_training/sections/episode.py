"""The `[episode]` section, which makes the training tables play sessions of hands."""

from typing import Annotated

from pydantic import Field

from holdem_env import TableConfig
from holdem_env.game.session_rules import BlindLevel, SessionRules, session_rules
from holdem_env.settings import Settings


class EpisodeConfig(Settings):
    """The environments' options of the same names. By default an episode is one hand."""

    hands: int | None = None
    freeze_out: bool = False
    blind_schedule: tuple[BlindLevel, ...] = ()
    prizes: tuple[float, ...] = ()
    icm: bool = True  # where there are prizes
    evaluation_games: Annotated[int, Field(ge=2, le=10**5)] = 300

    def rules(self, table: TableConfig, all_in_ev: bool | int = False) -> SessionRules:
        """The session at this table. Prizes go by the cards dealt, whatever `all_in_ev` says."""
        return session_rules(
            table,
            hands=self.hands,
            freeze_out=self.freeze_out,
            blind_schedule=self.blind_schedule,
            prizes=self.prizes,
            icm=self.icm and bool(self.prizes),
            all_in_ev=False if self.prizes else all_in_ev,
        )
