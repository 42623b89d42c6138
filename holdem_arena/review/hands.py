"""One recorded hand: which of a seat's decisions can be priced, and their prices."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from holdem_agents.loading import shared_agent
from holdem_agents.search.pricing import Pricer, Prices
from holdem_arena.players.player import move_of
from holdem_arena.recording import replay, transcribe
from holdem_env import Action, Hand, HoldemError, PublicState, TableConfig
from holdem_env.cards.holdings import HOLDING_INDEX
from holdem_env.cards.notation import parse_cards
from holdem_env.game.events import DECISIONS
from holdem_env.game.lines import past_decisions
from holdem_env.histories import Replay
from holdem_solver.ranges.strategy import live_seats


class Task(NamedTuple):
    """A hand up to the seat's last decision that can be priced, as values that JSON holds."""

    table: dict[str, Any]
    transcript: list[Any]
    seat: int

    def decisions(self) -> list[tuple[Hand, Action]]:
        """The seat's, after the flop and between two players."""
        hand = replay(self.transcript, TableConfig(**self.table))
        made = past_decisions(hand, self.seat)
        return [(at.copy(), action) for at, action in made if _counts(at, self.seat)]

    def prices(self) -> Iterator[tuple[Hand, Action, Prices]]:
        """Solves each of those."""
        made = self.decisions()
        blueprint = shared_agent("pretrained", made[0][0].table)
        pricer = Pricer(blueprint, ((PublicState(at), action) for at, action in made))
        return ((at, action, pricer.prices(PublicState(at))) for at, action in made)


def _counts(hand: Hand, seat: int) -> bool:
    return hand.actor == seat and hand.street > 0 and len(live_seats(PublicState(hand))) == 2


def _repeats(task: Task, last: Hand) -> bool:
    """Whether our rules give the same hand. A site may have other blinds, or allow other raises."""
    try:
        again = task.decisions()[-1][0]
    except (HoldemError, IndexError):
        return False
    return (again.pot, again.stacks) == (last.pot, last.stacks)


def task_of(recorded: Replay, seat: int) -> tuple[Task | None, Counter[str]]:
    """What there is to price, and by cause the seat's other decisions after the flop."""
    states, unpriced, end = list(recorded.hands()), Counter[str](), 0
    for number, hand in enumerate(states[:-1]):
        if hand.actor == seat and hand.street:
            if not _counts(hand, seat):
                unpriced["more than two players were in the hand"] += 1
            elif not recorded.known[seat] or not set(hand.board) <= set(recorded.known_board):
                unpriced["the file does not give the cards"] += 1
            else:
                end = number + 1
    if not end:
        return None, unpriced
    *start, _, moves = transcribe(states[end])
    played = sum(event.kind in DECISIONS for event in states[end - 1].events()) + 1
    transcript = [*start, "".join(states[end - 1].board), moves[:played]]
    task = Task(states[0].table.model_dump(mode="json"), transcript, seat)
    try:
        shared_agent("pretrained", states[0].table)
        cause = None if _repeats(task, states[end - 1]) else "the hand has irregular blinds or bets"
    except HoldemError:
        cause = "no shipped agent plays its table"
    if cause:
        unpriced[cause] += sum(_counts(hand, seat) for hand in states[:end])
    return None if cause else task, unpriced


def values_of(task: Task) -> list[list[tuple[int, float]]]:
    """For each decision, the engine's moves and the net chips that the seat's cards expect."""
    found = []
    for hand, _, prices in Task(*task).prices():
        holding = HOLDING_INDEX[*parse_cards(hand.hole_cards[hand.actor or 0])]
        found.append([(move_of(a), float(chips[holding])) for a, chips in prices.chips.items()])
    return found
