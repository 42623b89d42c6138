"""`review_hands`: finds a player's decisions in a history, prices them, and adds the losses up."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from holdem_agents.shipped import FOLDER
from holdem_arena.duplicate import Progress
from holdem_arena.parts import Journal, run_parts
from holdem_arena.review.hands import Task, task_of, values_of
from holdem_arena.review.results import REVIEW_VERSION, PricedDecision, Review
from holdem_arena.variance.estimates import mean_and_half
from holdem_env import Action, Hand, HoldemError, RaiseTo, TableConfig
from holdem_env.files import PathLike, quoted
from holdem_env.game.actions import action_of
from holdem_env.game.events import STREET_NAMES
from holdem_env.game.lines import line_of
from holdem_env.histories import Replay, read_histories
from holdem_env.table.config import TableLike

MAX_PRICED_HANDS = 100_000
_FEW_HANDS = 4  # are not worth starting the workers for


class _Found(NamedTuple):
    """A hand with something to price."""

    task: Task
    name: str
    file: str
    place: int
    chip: Decimal


def in_words(hand: Hand, action: Action, chip: Decimal) -> str:
    """An action at a decision, with its amount in a file's money."""
    if isinstance(action, RaiseTo):
        return f"{'raise to' if any(hand.bets) else 'bet'} {action.amount * chip:,f}"
    call = hand.legal.call_amount
    return "fold" if not action else f"call {call * chip:,f}" if call else "check"


def _priced(found: _Found, values: list[Any]) -> Iterator[PricedDecision]:
    for number, ((hand, taken), own) in enumerate(zip(found.task.decisions(), values, strict=True)):
        worth = {
            in_words(hand, action_of(move), found.chip): chips / hand.table.big_blind
            for move, chips in own
        }
        action, better = in_words(hand, taken, found.chip), max(worth, key=worth.__getitem__)
        yield PricedDecision(
            hand=found.name,
            file=found.file,
            place=found.place,
            number=number,
            street=STREET_NAMES[hand.street],
            cards=" ".join(hand.hole_cards[found.task.seat]),
            board=" ".join(hand.board),
            line=line_of(hand),
            action=action,
            better=better,
            loss_bb=worth[better] - worth[action],
            values_bb=worth,
        )


def _loss(decisions: list[PricedDecision], hands: int) -> dict[str, Any]:
    by_hand = defaultdict[int, float](float)
    for each in decisions:
        by_hand[each.place] += 100 * each.loss_bb
    losses = np.pad(np.array(list(by_hand.values()), float), (0, hands - len(by_hand)))
    mean, half = mean_and_half(losses) if hands > 1 else (float(losses[0]), None)
    return {"decisions": len(decisions), "bb_per_100": mean, "ci95": half}


def _seats(replay: Replay, player: str) -> list[int]:
    counts = replay.status == "matched" and not replay.duplicate
    return [seat for seat, name in enumerate(replay.players) if counts and name == player]


def _as_spelt(player: str, names: Counter[str]) -> str:
    """The one name that differs only in letter case, or else an error."""
    if len(alike := [name for name in names if name.casefold() == player.strip().casefold()]) != 1:
        often = ", ".join(quoted(name) for name, _ in names.most_common(8))
        raise HoldemError(f"{quoted(player)} is in no hand that could be read. Most often: {often}")
    return alike[0]


def review_hands(
    path: PathLike | Iterable[PathLike],
    player: str,
    table: TableLike | None = None,
    *,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Review:
    """Prices a player's decisions after the flop in pots of two, wherever their cards are known.

        review = review_hands("hands.phhs", "Ada")
        print(review.loss["river"], review.decisions[0].better)

    A decision's loss is what its best action was worth to those cards, less what the action taken
    was, both by `search`. It takes about half a second a hand, on every core.

    Args:
        path, table: As `read_histories` takes them.
        player: A name in the hands.
        out: A folder that keeps each hand's prices, so that no later call solves it again.
        progress: Called with the hands solved and their total.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else list(path)
    found, unpriced, names, errors = (
        list[_Found](),
        Counter[str](),
        Counter[str](),
        list[Exception](),
    )
    hands = 0
    for place, replay in enumerate(read_histories(paths, table, on_error=errors.append), 1):
        names.update(replay.players if replay.status == "matched" else ())
        for seat in _seats(replay, player)[:1]:
            (task, left), hands = task_of(replay, seat), hands + 1
            unpriced += left
            found += (
                [_Found(task, replay.name, str(replay.path), place, replay.chip)] if task else []
            )
        if len(found) > MAX_PRICED_HANDS:
            raise HoldemError(f"a review solves at most {MAX_PRICED_HANDS:,} hands; give it fewer")
    if errors and not names:
        raise errors[0]
    if not hands:
        return review_hands(paths, _as_spelt(player, names), table, out=out, progress=progress)

    journal = None
    if out is not None:
        agents = [str(shipped) for shipped in sorted(FOLDER.rglob("*.safetensors"))]
        journal = Journal(out, ["search", *agents], TableConfig(), ("review", REVIEW_VERSION))
    report = progress or (lambda done, total: None)
    results = run_parts(
        values_of,
        [each.task for each in found],
        here=None if len(found) > _FEW_HANDS else lambda work, tasks: (work(t) for t in tasks),
        journal=journal,
        on_result=lambda number, _: report(number + 1, len(found)),
    )
    decisions = [
        d for values, each in zip(results, found, strict=True) for d in _priced(each, values)
    ]
    streets = {name: [d for d in decisions if d.street == name] for name in STREET_NAMES[1:]}
    return Review(
        player,
        hands,
        len(decisions),
        unpriced.total(),
        dict(unpriced),
        {name: _loss(own, hands) for name, own in (streets | {"all": decisions}).items()},
        sorted(decisions, key=lambda each: -each.loss_bb),
        unreadable=tuple(map(str, errors)),
    )
