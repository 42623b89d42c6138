"""How often an agent errs where the right play is certain: python benchmarks/blunders.py [AGENT]

The spots come from random betting lines with bets of any size, at 20 to 200 big blinds, so most of
them are unlike the agent's own play. Prints rows for docs/strength.md.
"""

import argparse
import random
from collections.abc import Callable
from itertools import combinations

import numpy as np

from holdem_agents import load_agent
from holdem_env import Agent, Hand, RaiseTo, TableConfig, rank_hands
from holdem_env.game.actions import action_of
from holdem_env.game.agents import move_chances

Cards = tuple[list[int], list[int]]  # the hole cards and the board, as card numbers
Deal = Callable[[random.Random], Cards]

FOLD, CALL, ALL_IN = 0, 1, -1
FLOP, TURN, RIVER = 1, 2, 3
_TEN, _KING, _ACE = 8, 11, 12
_DEPTHS = (20, 50, 100, 200)


def _ranked_holdings(board: list[int]) -> tuple[np.ndarray, np.ndarray]:
    holdings = np.array(list(combinations(sorted(set(range(52)) - set(board)), 2)))
    return holdings, rank_hands(np.hstack([holdings, np.tile(board, (len(holdings), 1))]))


def _any_others(rng: random.Random, used: list[int], count: int) -> list[int]:
    return rng.sample(sorted(set(range(52)) - set(used)), count)


def nuts(rng: random.Random) -> Cards:
    """A best holding on any board."""
    holdings, ranks = _ranked_holdings(board := rng.sample(range(52), 5))
    return rng.choice(holdings[ranks == ranks.max()].tolist()), board


def board_plays(rng: random.Random) -> Cards:
    """Any holding on a board that nobody can improve: a royal, quads or the top straight."""
    suit, rank = rng.randrange(4), rng.randrange(13)
    kicker = 4 * (_KING if rank == _ACE else _ACE) + suit
    unsuited = rng.sample([0, 0, 1, 1, 2, 2, 3, 3], 5)
    board = rng.choice(
        [
            [4 * (_TEN + step) + suit for step in range(5)],
            [*range(4 * rank, 4 * rank + 4), kicker],
            [4 * (_TEN + step) + unsuited[step] for step in range(5)],
        ]
    )
    return _any_others(rng, board, 2), rng.sample(board, 5)


def flopped_lock(rng: random.Random) -> Cards:
    """The top two cards of a flopped straight flush, which no later card can beat."""
    top, suit = rng.randrange(4, 13), rng.randrange(4)
    run = [4 * (top - step) + suit for step in range(5)]
    return run[:2], [*run[2:], *_any_others(rng, run, 2)]


def sure_loser(rng: random.Random) -> Cards:
    """A holding that every other one beats: the lowest kicker's pair, beside quads on the board."""
    rank = rng.randrange(13)
    lowest = rng.sample(range(4, 8) if rank == 0 else range(4), 3)
    return lowest[:2], rng.sample([*range(4 * rank, 4 * rank + 4), lowest[2]], 5)


def worst_hand(rng: random.Random) -> Cards:
    """A holding that beats none, and ties with under 2% of them."""
    while True:
        holdings, ranks = _ranked_holdings(board := rng.sample(range(52), 5))
        if (worst := ranks == ranks.min()).mean() < 0.02:
            return rng.choice(holdings[worst].tolist()), board


def _random_raise(hand: Hand, rng: random.Random, all_in_share: float) -> RaiseTo:
    legal = hand.legal
    assert legal.raise_to and hand.actor is not None
    fraction = np.inf if rng.random() < all_in_share else np.exp(rng.uniform(-1.4, 0.7))
    total = hand.bets[hand.actor] + legal.call_amount + fraction * (hand.pot + legal.call_amount)
    return RaiseTo(int(np.clip(total, *legal.raise_to)))


def _any_action(hand: Hand, rng: random.Random, may_fold: bool, last: bool) -> int | RaiseTo:
    crowded = hand.status.count("active") > 2
    if may_fold and crowded and hand.legal.can_fold and rng.random() < 0.75:
        return FOLD
    if hand.legal.raise_to and rng.random() < (0.5 if last else 0.25):
        return _random_raise(hand, rng, 0.3 if last else 0)
    return CALL


def facing_a_bet(table: TableConfig, deal: Deal, street: int, rng: random.Random) -> Hand:
    """A hand in which the player with these cards is to answer a bet on this street."""
    hole, board = deal(rng)
    while True:
        seat, stacks = rng.randrange(table.num_players), rng.choice(_DEPTHS) * table.big_blind
        holes = [hole if each == seat else None for each in range(table.num_players)]
        hand = Hand(
            table, rng.getrandbits(60), hole_cards=holes, board=board, stacks=[stacks] * len(holes)
        )
        while not hand.done and hand.street <= street:
            last, own = hand.street == street, hand.actor == seat
            if last and own and hand.legal.can_fold:
                return hand
            hand.step(_any_action(hand, rng, not own, last))


def early_raise(table: TableConfig, rng: random.Random) -> Hand:
    """A hand at 100 big blinds in which the actor could make the first or second raise."""
    stacks = [100 * table.big_blind] * table.num_players
    while True:
        hand, raised = Hand(table, rng.getrandbits(60), stacks=stacks), False
        for _ in range(rng.randrange(table.num_players)):
            if not raised and rng.random() < 1 / table.num_players:
                raised = True
                hand.raise_to(round(rng.uniform(2, 4) * table.big_blind))
            else:
                limps = table.num_players == 2 or rng.random() < 0.15
                hand.step(CALL if limps else FOLD)
        if not hand.done:
            return hand


def facing_a_shove(table: TableConfig, rng: random.Random) -> Hand:
    """A hand at 100 big blinds in which the first player in is all-in, and nobody has called."""
    stacks = [100 * table.big_blind] * table.num_players
    hand = Hand(table, rng.getrandbits(60), stacks=stacks)
    shover, actor = sorted(rng.sample(range(table.num_players), 2))
    for turn in range(actor):
        hand.step(RaiseTo(max(hand.legal.raise_to or [0])) if turn == shover else FOLD)
    return hand


def mean_chance(agent: Agent, hands: list[Hand], action: int) -> float:
    """Any agent's chance of FOLD, CALL or ALL_IN, over these hands."""
    total = 0.0
    for hand in hands:
        wanted = RaiseTo(max(hand.legal.raise_to or [0])) if action == ALL_IN else action
        (chances,), (moves,) = move_chances(agent, hand)
        total += sum(p for p, move in zip(chances, moves, strict=True) if action_of(move) == wanted)
    return total / len(hands)


def blunders(agent: Agent, table: TableConfig, spots: int, seed: int) -> dict[str, float]:
    """The chance of each kind of blunder, over so many spots of each."""
    rng = random.Random(seed)

    def chance(action: int, deal: Deal, *streets: int) -> float:
        hands = [facing_a_bet(table, deal, rng.choice(streets), rng) for _ in range(spots)]
        return mean_chance(agent, hands, action)

    found = {
        "Folds the nuts": chance(FOLD, nuts, RIVER),
        "Folds a board that plays": chance(FOLD, board_plays, RIVER),
        "Folds a lock on the flop": chance(FOLD, flopped_lock, FLOP),
        "Folds a lock on the turn": chance(FOLD, flopped_lock, TURN),
        "Calls with a sure loser": chance(CALL, sure_loser, RIVER),
        "Calls with the worst hand": chance(CALL, worst_hand, RIVER),
    }
    if table.betting == "no_limit":
        hands = [early_raise(table, rng) for _ in range(10 * spots)]
        found["Moves in early"] = mean_chance(agent, hands, ALL_IN)
        hands = [facing_a_shove(table, rng) for _ in range(10 * spots)]
        found["Calls a first-in shove"] = mean_chance(agent, hands, CALL)
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="pretrained")
    parser.add_argument("--table", default="acpc-no-limit")
    parser.add_argument("--players", type=int, nargs="+")
    parser.add_argument("--spots", type=int, default=1000, help="of each kind")
    parser.add_argument("--seed", type=int, default=2026)
    arguments = parser.parse_args()
    for players in arguments.players or [TableConfig.load(arguments.table).num_players]:
        table = TableConfig.load(arguments.table, num_players=players)
        found = blunders(load_agent(arguments.agent, table), table, arguments.spots, arguments.seed)
        print("| Players |", " | ".join(found), "|")
        print(f"| {players} |", " | ".join(f"{each:.2%}" for each in found.values()), "|")
