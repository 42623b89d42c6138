"""What the viewer is sent of a review: each decision's cost, and the solver's grid there."""

import threading
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import Any

from holdem_arena import PricedDecision, Review
from holdem_arena.review.hands import task_of
from holdem_arena.review.run import in_words
from holdem_cli.study.grid import Chart, bands_of
from holdem_cli.table.archive import Archive
from holdem_cli.table.timeline import Timeline
from holdem_env import HoldemError, PublicState, Range
from holdem_env.cards.starting_hands import GRID, starting_hand_name
from holdem_env.histories import Replay


class Reviewed:
    """A review of the archive's hands, or none. `costs` are in big blinds, by the hands' places."""

    def __init__(self, archive: Archive, review: Review | None) -> None:
        self._archive, self._player = archive, review.player if review else ""
        self._decisions = defaultdict[int, list[PricedDecision]](list)
        for each in sorted(review.decisions if review else (), key=lambda each: each.number):
            self._decisions[each.place].append(each)
        self.costs = {at: sum(d.loss_bb for d in own) for at, own in self._decisions.items()}
        self._grids, self._solving = lru_cache(maxsize=16)(self._solve), threading.Lock()

    def decisions(self, place: int, replay: Replay, timeline: Timeline) -> list[dict[str, Any]]:
        """Those of a hand, each with the step of the page at which it is to be made."""
        if place not in self._decisions:
            return []
        steps = (
            step
            for step, frame in enumerate(timeline.frames)
            if frame.actor == replay.players.index(self._player)
            and frame.board
            and sum(seat.playing for seat in frame.seats) == 2
        )
        return [
            vars(each) | {"step": step}
            for each, step in zip(self._decisions[place], steps, strict=False)
        ]

    def _solve(self, place: int) -> list[dict[str, Any]]:
        replay, grids = self._archive.replay(place), []
        task, _ = task_of(replay, replay.players.index(self._player))
        for hand, _, prices in task.prices() if task else ():
            held = Range(prices.weights / prices.weights.max())
            chart = Chart.of(PublicState(hand), prices.play, held)
            labels = (in_words(hand, action, replay.chip) for action in prices.play)
            choices = [
                replace(c, label=text) for c, text in zip(chart.overall, labels, strict=True)
            ]
            bands = [vars(band) for band in bands_of(replace(chart, overall=choices))]
            cells = [[name, chart.fullness(name)] for row in GRID for name in row]
            own = starting_hand_name(*hand.hole_cards[hand.actor or 0])
            grids.append({"bands": bands, "cells": cells, "own": own})
        return grids

    def grid(self, place: int, number: int) -> dict[str, Any]:
        """Solves the hand again, which is quicker than a review's grids would be to keep."""
        if not 0 <= number < len(self._decisions.get(place, ())):
            raise HoldemError("that decision was not priced")
        with self._solving:
            return self._grids(place)[number]
