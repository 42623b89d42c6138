"""Spots that the solver's tests share."""

from functools import cache

from holdem_env import TableConfig
from holdem_solver import Spot, solve

# A pot of 1,000 with 9,500 behind, once the blinds are called.
TABLE = TableConfig(small_blind=250, big_blind=500, big_bet=500, stacks=10_000)
TO_TURN, TO_RIVER = "c k / k k", "c k / k k / k k"
OOP, IP = "TT+,AQs+,A5s-A4s,KQs,AKo", "JJ-55,AQs-ATs,KJs+,QJs,JTs,T9s,AQo"

# The nuts or nothing, in equal parts, against a hand between them.
TOY = Spot(TABLE, TO_RIVER, "2c2d7h8s3c", "AA,QQ", "KK")


@cache
def solved_turn():
    """Diamonds and spades are alike here, and so are two river cards of each rank."""
    table = TABLE.replace(stacks=3000, rake=0.05, rake_cap=120)
    return solve(Spot(table, TO_TURN, "AhJc6s6d", OOP, IP), [1], 0.3)
