"""The secret from which a tournament deals, so that no entrant can know the cards."""

import hmac
import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import Field

from holdem_arena.tournament.entrants import Located
from holdem_arena.tournament.kept import Kept
from holdem_env import ConfigError


class Secret(Kept):
    """`editions` has the digests that each entrant has had, in order.

    An entry that has changed meets new deals, or its author could write into it what its log
    showed of the old ones.
    """

    file = "secret.json"
    secret: str = Field(default_factory=lambda: secrets.token_hex(32), min_length=1)
    editions: dict[str, list[str]] = Field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path, given: str | None, entrants: Sequence[Located]) -> Self:
        """The folder's, or else the one `given`, or else a new one. It is kept before any play."""
        kept = cls.read(folder)
        if given and given != kept.secret and (folder / cls.file).exists():
            raise ConfigError(f"{folder} was played with another secret; give a new folder")
        kept.secret = given or kept.secret
        for each in entrants:
            if each.edition not in (editions := kept.editions.setdefault(each.name, [])):
                editions.append(each.edition)
        kept.write(folder)
        (folder / cls.file).chmod(0o600)
        return kept

    def for_group(self, entrants: Sequence[Located]) -> bytes:
        """That of one group's deals, which stay the same when other entrants come or go."""
        who = [[each.name, self.editions[each.name].index(each.edition)] for each in entrants]
        return hmac.digest(self.secret.encode(), json.dumps(who).encode(), "sha256")
