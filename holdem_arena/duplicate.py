"""Duplicate play: every deal is played once with each player in each seat, where that is fair."""

import math
from collections.abc import Callable, Sequence

from holdem_agents import ChatBot
from holdem_arena.dealing.in_turn import play_in_turn
from holdem_arena.dealing.schedule import Schedule
from holdem_arena.dealing.tally import Deals, Progress, Recorder, Tally
from holdem_arena.dealing.together import find_threshold, play_together
from holdem_arena.players.player import Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_env import TableConfig
from holdem_env.game.agents import one_torch_thread

CHAT_HANDS_AT_ONCE = 16


def _usual_at_once(players: Sequence[Player]) -> int:
    """Many hands at once if only language models keep them waiting: other bots may be unsafe."""
    bots = [player for player in players if not isinstance(player, PolicyPlayer)]
    models = all(isinstance(getattr(bot, "agent", None), ChatBot) for bot in bots)
    return CHAT_HANDS_AT_ONCE if models else 1


@one_torch_thread()
def play_deals(
    players: Sequence[Player],
    table: TableConfig,
    seed: int,
    deals: range,
    *,
    fresh: bool = False,
    side_lines: bool = True,
    at_once: int | None = None,
    secret: bytes | None = None,
    record: Recorder | None = None,
    progress: Progress | None = None,
    on_stop: Callable[[BaseException, Deals], object] | None = None,
) -> Deals:
    """Plays a hand from every seat for each of the numbered deals.

    Each hand has cards of its own with `fresh`, and wherever a player may have a memory.
    `on_stop` is given an error that ends the play, and the hands so far.
    """
    for player in players:
        player.start_afresh()
    hands = len(deals) * len(players)
    unsteady = [n for n, player in enumerate(players) if player.forgets and player.varies(hands)]
    memory = bool(unsteady) or not all(player.forgets for player in players)
    fresh = fresh or memory
    watched = not fresh and any(player.is_user_code for player in players)
    tally = Tally(Schedule(table, seed, deals, fresh, watched, secret), unsteady, record, progress)
    policies = [player for player in players if isinstance(player, PolicyPlayer)]
    together, threshold = len(policies) == len(players), math.inf
    # Side lines would show a memory how its opponent answers, and add faults that never happened.
    if together and side_lines and not memory and not any(each.plays_on for each in policies):
        threshold = find_threshold(policies, table, seed)
    try:
        for plays in tally.schedule.passes:
            for player in players if plays.start else ():
                player.start_afresh()
            if together:
                play_together(policies, tally, plays, threshold)
            else:
                play_in_turn(players, tally, plays, at_once or _usual_at_once(players))
    except BaseException as error:
        if on_stop:
            on_stop(error, tally.played)
        raise
    return tally.played
