"""What a review reports."""

from dataclasses import asdict, dataclass
from typing import Any

REVIEW_VERSION = 1
ASSUMPTIONS = (
    "Both ranges are those with which the shipped agent plays the line before the flop.",
    "The opponent plays as the solver does, so a play that exploits them may show a loss.",
    "A bet that the solver would not make comes from the hands that would gain most by it.",
    "Bets have the real sizes and those of `search`, which simplifies the streets to come.",
    "A site's rake, a tournament's prizes and folded cards do not count.",
)


@dataclass(frozen=True)
class PricedDecision:
    """One decision after the flop.

    Attributes:
        hand: The hand's name or number in its `file`.
        place: Its place among all the hands read, from 1.
        number: The decision's among the hand's priced ones, from 0.
        street: "flop", "turn" or "river".
        cards, board, line: The player's cards, and the decision.
        action, better: What was done, and what was worth most, in the file's money.
        loss_bb: How many big blinds less the first was worth.
        values_bb: By action, the net big blinds that the player could expect from the hand.
    """

    hand: str
    file: str
    place: int
    number: int
    street: str
    cards: str
    board: str
    line: str
    action: str
    better: str
    loss_bb: float
    values_bb: dict[str, float]


@dataclass(frozen=True)
class Review:
    """What `review_hands` returns.

    Attributes:
        player: The name, as the hands have it.
        hands: Those that the player was dealt into.
        priced, unpriced: How many of the player's decisions after the flop were priced, and not.
        unpriced_causes: The second, by cause.
        loss: For each street and for "all": the `decisions` priced, and what they lost in
            `bb_per_100` of all the `hands`, with half its 95% interval as `ci95`.
        decisions: Each PricedDecision, the costliest first.
        assumptions: What the prices rest on, in sentences.
        unreadable: The error of each file that could not be read.
    """

    player: str
    hands: int
    priced: int
    unpriced: int
    unpriced_causes: dict[str, int]
    loss: dict[str, dict[str, Any]]
    decisions: list[PricedDecision]
    assumptions: tuple[str, ...] = ASSUMPTIONS
    unreadable: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """As plain values with a `version`: what `holdem review --json` prints."""
        return {"version": REVIEW_VERSION, **asdict(self)}
