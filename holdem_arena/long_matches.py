"""Plays a match between our own agents in parts: on every core or on Ray, and resumably."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from holdem_arena.dealing.tally import Deals, Progress, Recorder
from holdem_arena.duplicate import play_deals
from holdem_arena.parts import Journal, run_parts
from holdem_arena.players.player import Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_arena.recording import replay, transcribe
from holdem_env import Hand, HoldemError, TableConfig

# The hands of a part, if they are played one by one, and between policies.
PART_HANDS, _POLICY_PART_HANDS = 60, 100_000


def _joined(parts: list[dict[str, Any]], fresh: bool) -> Deals:
    raw, corrected = (np.concatenate([part[key] for part in parts]) for key in ("raw", "corrected"))
    counts, hands = (np.sum([part[key] for part in parts], axis=0) for key in ("counts", "hands"))
    return Deals(raw, corrected, counts, int(hands), fresh, None, [])


def play_in_parts(
    players: Sequence[Player],
    table: TableConfig,
    seed: int,
    deals: range,
    *,
    fresh: bool,
    side_lines: bool,
    record: Recorder | None,
    progress: Progress | None,
    on_stop: Callable[[BaseException, Deals], object],
    journal: Journal | None,
    ray: str | None,
) -> Deals:
    """As `play_deals`, which each part calls."""
    for player in players:
        if player.is_user_code:
            raise HoldemError(
                f"only built-in and saved agents play a match in parts, and {player.name} is "
                "neither; a tournament of these entrants also resumes, and runs on Ray"
            )
    quick = all(isinstance(player, PolicyPlayer) for player in players)
    step, records = (_POLICY_PART_HANDS if quick else PART_HANDS) // len(players), bool(record)

    def play(part: tuple[int, int, bool]) -> dict[str, Any]:
        hands = []

        def note(hand: Hand, order: list[int]) -> None:
            hands.append([transcribe(hand), order])

        played = play_deals(
            players,
            table,
            seed,
            range(*part[:2]),
            fresh=fresh,
            side_lines=side_lines,
            record=note if records else None,
        )
        arrays = {key: getattr(played, key).tolist() for key in ("raw", "corrected", "counts")}
        return arrays | {"hands": played.hands, "transcripts": hands}

    parts = [(start, min(start + step, deals.stop), records) for start in deals[::step]]
    done: list[dict[str, Any]] = []

    def take(number: int, result: dict[str, Any]) -> None:
        for transcript, order in result.pop("transcripts"):
            assert record
            record(replay(transcript, table), order)
        if progress:
            progress(parts[number][1] * len(players), len(deals) * len(players))

    here = None if len(parts) > 1 else lambda work, parts: (work(part) for part in parts)
    try:
        done.extend(run_parts(play, parts, here=here, journal=journal, ray=ray, on_result=take))
    except BaseException as error:
        if done:
            on_stop(error, _joined(done, fresh))
        raise
    return _joined(done, fresh)
