"""Duplicate play: every deal is played once with each player in each seat, where that is fair."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from holdem_arena.dealing.in_turn import play_in_turn
from holdem_arena.dealing.schedule import Schedule
from holdem_arena.dealing.tally import Progress, Recorder, Tally, Values
from holdem_arena.dealing.together import find_grain, play_together
from holdem_arena.players.player import Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_env.arrays import Array
from holdem_env.table.config import TableConfig


class Deals(NamedTuple):
    """What the players won, and how."""

    raw: Array  # big blinds a hand, by deal and player
    corrected: Array  # the same with the luck taken out
    counts: Array  # each player's of `variance.style`
    fresh: bool  # whether each hand had cards of its own, and so has a row of its own
    first_sights: Values | None  # from each deal's first hand, if users' code met it again
    unsteady: list[int]  # the players that failed the spot check of policies


def play_deals(
    players: Sequence[Player],
    table: TableConfig,
    seed: int,
    deals: range,
    *,
    fresh: bool = False,
    side_lines: bool = True,
    at_once: int = 1,
    record: Recorder | None = None,
    progress: Progress | None = None,
) -> Deals:
    """Plays a hand from every seat for each of the numbered deals.

    Each hand has cards of its own with `fresh`, and wherever a player is known to have a memory.
    """
    for player in players:
        player.start_afresh()
    hands = len(deals) * len(players)
    unsteady = [n for n, player in enumerate(players) if player.forgets and player.varies(hands)]
    memory = bool(unsteady) or not all(player.forgets for player in players)
    fresh = fresh or memory
    watched = not fresh and any(player.is_user_code for player in players)
    tally = Tally(Schedule(table, seed, deals, fresh, watched), record, progress)
    policies = [player for player in players if isinstance(player, PolicyPlayer)]
    together, grain = len(policies) == len(players), math.inf
    # Side lines would show a memory how its opponent answers, and add faults that never happened.
    if together and side_lines and not memory and not any(each.plays_on for each in policies):
        grain = find_grain(policies, table, seed)
    for sights in tally.schedule.passes:
        for player in players if sights.start else ():
            player.start_afresh()
        if together:
            play_together(policies, tally, sights, grain)
        else:
            play_in_turn(players, tally, sights, at_once)
    return Deals(*tally.values, tally.counts, fresh, tally.first_sights, unsteady)
