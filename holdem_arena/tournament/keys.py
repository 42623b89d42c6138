"""The key of a saved match: a digest of the settings and entrants that its result depends on.

Users' folders are full of files named by these keys, so the text that is hashed must stay the same
from release to release. It holds the settings that release 1 had, in release 1's order. A later
setting joins them only where it differs from its default, so its default must play as before.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from holdem_agents.user_code import file_digest
from holdem_arena.players.clock import Clock
from holdem_arena.tournament.config import Entrant, TournamentConfig
from holdem_env import TableConfig
from holdem_env.game.session_rules import BlindLevel
from holdem_env.settings import Settings

# Not the package's version: a change here has every saved match played again, which is right only
# when their results were wrong.
RESULTS_VERSION = "1.0.0"

# Never add to these lists.
_RELEASE_1: dict[type[Settings], str] = {
    TableConfig: "betting num_players small_blind big_blind stacks ante ante_trimming straddles "
    "small_bet big_bet streets max_raises raise_sizes allow_limp",
    TournamentConfig: "format hands blind_schedule max_hands",
    BlindLevel: "small_blind big_blind ante hands",
    Entrant: "name agent network command port",
    Clock: "bank per_hand start",
}
# A tournament's settings that reach a match by another way, or only shape the report.
_NOT_RULES = ("name", "table", "entrants", "seed", "clock", "match_hands", "games", "prizes")
_LATER_NOT_RULES = ("secret", "trusted", "limits", "budget")
# These are part of an entrant's edition instead, which the store compares where a match has it.
RIGHTS = ("trusted", "files", "internet", "variables")


def _described(settings: Settings, skip: Collection[str] = ()) -> dict[str, Any]:
    values = vars(settings)
    first = " ".join(keys for kind, keys in _RELEASE_1.items() if isinstance(settings, kind))
    changed = [
        key
        for key, field in type(settings).model_fields.items()
        if field.is_required()
        or values[key] != field.get_default(call_default_factory=True, validated_data=values)
    ]
    plain = settings.model_dump(mode="json", exclude=set(skip))
    return {
        key: _nested(values[key], plain[key])
        for key in (*first.split(), *sorted(changed))
        if key in plain
    }


def _nested(value: Any, plain: Any) -> Any:
    """`plain`, which is the value as JSON, with any settings inside it described in turn."""
    if isinstance(value, Settings):
        return _described(value)
    if isinstance(value, tuple):
        return [_nested(*pair) for pair in zip(value, plain, strict=True)]
    return plain


def digest_of(*values: Any) -> str:
    """The SHA-256 of plain values."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def entrant_digest(entrant: Entrant, files: Iterable[Path]) -> str:
    """Changes with the entrant's settings, and with the bytes of those `files` that can be read."""
    # `remembers = false` was once the default, so the store tells it from a missing key.
    described = _described(entrant, [*RIGHTS, *["remembers"] * (not entrant.remembers)])
    text = json.dumps(described, separators=(",", ":"), ensure_ascii=False)
    digest = hashlib.sha256(text.encode())
    for file in files:
        digest.update(bytes.fromhex(file_digest(file) or ""))
    return digest.hexdigest()


def group_seed(seed: int, names: Sequence[str]) -> int:
    """Each group has deals of its own, which stay the same when other entrants come or go."""
    return int(digest_of(seed, names)[:15], 16)


def match_keys(
    config: TournamentConfig, table: TableConfig, digests: Sequence[str], seed: int, timed: bool
) -> dict[range, str]:
    """The key of each of a group's matches, by the numbers of its deals or games.

    `digests` and `seed` are the group's, and `timed` says whether one of it plays on the clock.
    """
    rules = (RESULTS_VERSION, _described(config, _NOT_RULES + _LATER_NOT_RULES), _described(table))
    who = (digests, _described(config.clock) if timed else None)
    return {
        part: digest_of(rules, who, seed, part.start, part.stop)[:32]
        for part in config.parts(table.num_players)
    }
