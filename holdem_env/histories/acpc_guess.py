"""Works out the table of an ACPC log that comes without its game file."""

import re
from collections import Counter
from typing import Any

from holdem_env.limits import MAX_PLAYERS
from holdem_env.table.config import TableConfig

STATE_LINE = re.compile(
    r"^[ \t]*+STATE:[0-9]*+:([^:\n]*+):([^:\n]*+):?([^:\n]*+)", re.MULTILINE | re.IGNORECASE
)
_SAMPLE = 5000
# So that a wrong result in one hand is reported, and not taken for another blind.
_FEWEST_VOTES = 3


def _folded_blind(hands: list[tuple[str, ...]], players: int, place: int, usual: int) -> int:
    """What the small (`place` 0) or big blind mostly loses by folding at the first chance."""
    position = 1 - place if players == 2 else place
    folds = re.compile(rf"(?:[cf]|r[0-9]*+){{{players - 2 + place}}}f")
    losses = Counter(
        payoffs.split("|")[position]
        for betting, _, payoffs in hands
        if payoffs.count("|") == players - 1 and folds.match(betting)
    )
    for loss, votes in losses.most_common(1):
        if votes >= _FEWEST_VOTES and re.fullmatch(r"-[1-9][0-9]{0,11}", loss):
            return -int(loss)
    return usual


def _stack(hands: list[tuple[str, ...]], usual: int) -> int:
    """The raise after which the board is dealt without more betting."""
    lasts = [
        (int(amounts[-1]), betting.endswith("/") and betting.count("/") == 3)
        for betting, _, _ in hands
        if (amounts := re.findall(r"r([1-9][0-9]{0,14})", betting))
    ]
    for stack, votes in Counter(amount for amount, all_in in lasts if all_in).most_common(1):
        if votes > sum(amount > stack for amount, _ in lasts):
            return stack
    return usual


def _is_limit(hands: list[tuple[str, ...]]) -> bool:
    sized = sum(bool(re.search("r[0-9]", betting)) for betting, _, _ in hands)
    unsized = sum("r" in betting for betting, _, _ in hands) - sized
    if sized or unsized:
        return unsized > sized
    return not any(re.search(r"-(50|100)\b", payoffs) for _, _, payoffs in hands)


def guess_table(text: str) -> TableConfig:
    """The competition's table, or that of Pluribus, unless the hands show other amounts."""
    found = zip(range(_SAMPLE), STATE_LINE.finditer(text), strict=False)
    hands = [tuple(part.lower() for part in state.groups()) for _, state in found]
    counts = Counter(cards.count("|") + 1 for _, cards, _ in hands)
    players = min(max(counts.most_common(1)[0][0], 2), MAX_PLAYERS)
    limit = _is_limit(hands)
    small = _folded_blind(hands, players, 0, 0)
    big = _folded_blind(hands, players, 1, 2 * small or (10 if limit else 100))
    keys: dict[str, Any] = {
        "num_players": players,
        "small_blind": min(small or big // 2, big),
        "big_blind": big,
    }
    if limit:
        return TableConfig.load("acpc-limit", **keys)
    stacks = _stack(hands, big * (100 if players == 6 else 200))
    return TableConfig.load("acpc-no-limit", **keys, big_bet=big, stacks=stacks)
