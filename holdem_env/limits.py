"""The largest table and the largest amounts that the engine takes."""

MAX_PLAYERS = 11
MAX_CHIPS = 10**15
UNLIMITED = 2**55  # a stack that cannot run out
MOST_FINITE = UNLIMITED // 2  # above any sum of real stacks, so a larger amount is unlimited
