"""Summary: each player's results and style over recorded hands."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from operator import add
from typing import NamedTuple

import numpy as np

from holdem_arena.reports.sheets import FEW_DEALS, STYLE, Sheet, interval, percent
from holdem_arena.variance import style
from holdem_arena.variance.estimates import mean_and_half
from holdem_cli.table.outline import Outline

# The heading of each column, by the figure in it.
COLUMNS = {
    "name": "Player",
    "hands": "Hands",
    "net": "Net",
    "bb_per_100": "bb/100",
    **dict(zip(("vpip", "pfr", "three_bet", "aggression", "showdown"), STYLE, strict=True)),
}


class PlayerSummary(NamedTuple):
    """`net` is in the files' money. One hand gives no interval, and so no `bb_per_100` either."""

    name: str
    hands: int
    net: Decimal
    bb_per_100: float | None
    ci95: float | None
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    aggression: float | None
    showdown: float | None

    def cells(self) -> list[str]:
        """The player's row under COLUMNS."""
        rate = "-" if self.bb_per_100 is None else interval(self.bb_per_100, self.ci95 or 0.0)
        shares = (self.vpip, self.pfr, self.three_bet, self.aggression, self.showdown)
        net = f"{self.net:{'+' if self.net else ''},f}"
        return [self.name, f"{self.hands:,}", net, rate, *map(percent, shares)]


class _Tally:
    """One player's hands so far. `blinds` has what each of them paid, in big blinds."""

    __slots__ = ("blinds", "counts", "net", "seats")

    def __init__(self) -> None:
        self.blinds, self.net, self.seats = array("d"), Decimal(0), 0
        self.counts = [0] * style.NUM_COUNTS

    def summary(self, name: str) -> PlayerSummary:
        def share(count: int, among: int) -> float | None:
            return self.counts[count] / among if among else None

        hands = len(self.blinds)
        rate, half = mean_and_half(100 * np.array(self.blinds)) if hands > 1 else (None, None)
        return PlayerSummary(
            name=name,
            hands=hands,
            net=self.net,
            bb_per_100=rate,
            ci95=half,
            vpip=share(style.ENTERED, self.seats),
            pfr=share(style.RAISED, self.seats),
            three_bet=share(style.THREE_BET, self.counts[style.COULD_THREE_BET]),
            aggression=share(style.BETS, self.counts[style.BETS] + self.counts[style.CALLS]),
            showdown=share(style.SHOWED, self.seats),
        )


class Summary:
    """Adds hands up by the players' names. `hands` counts those that it was given with a result."""

    def __init__(self) -> None:
        self.hands = 0
        self._tallies = defaultdict[str, _Tally](_Tally)
        self._stakes = set[Decimal]()
        self._by_position = False

    def add(self, outline: Outline) -> None:
        """Counts the hand, if it is matched and has a result."""
        if outline.replay.payoffs is None:
            return
        self.hands += 1
        chip = outline.replay.chip
        self._stakes.add(outline.big_blind * chip)
        self._by_position |= all(part.name == f"p{n}" for n, part in enumerate(outline.parts, 1))
        # Seats with one name make one sample, since their results are not independent.
        nets = defaultdict[str, int](int)
        for part in outline.parts:
            tally = self._tallies[part.name]
            tally.seats += 1
            tally.counts = list(map(add, tally.counts, part.counts))
            nets[part.name] += part.net or 0
        for name, net in nets.items():
            self._tallies[name].net += net * chip
            self._tallies[name].blinds.append(net / outline.big_blind)

    @property
    def stakes_vary(self) -> bool:
        """Whether the hands have more than one big blind."""
        return len(self._stakes) > 1

    def players(self) -> list[PlayerSummary]:
        """Those with the most hands first, and among them the biggest winners."""
        players = (tally.summary(name) for name, tally in self._tallies.items())
        return sorted(players, key=lambda player: (-player.hands, -player.net, player.name))

    def sheet(self, players: Sequence[PlayerSummary], hands_read: int) -> Sheet:
        """A table of these players, with notes on how far its figures can be trusted."""
        title = f"Results of {self.hands:,} hand{'s' * (self.hands != 1)}"
        if hands_read > self.hands:
            title += f" (left out: {hands_read - self.hands:,} damaged, skipped or with no result)"
        note = "± is a 95% interval over a player's hands, with the luck left in."
        if any(player.hands < FEW_DEALS for player in players):
            note += f" With fewer than {FEW_DEALS} hands, an interval may be too narrow."
        if self.stakes_vary:
            note += " The stakes vary: Net adds up money and tournament chips alike."
        if self._by_position:
            note += " Where a hand names nobody, p1 is the seat left of the button, and so on."
        return Sheet(title, list(COLUMNS.values()), [player.cells() for player in players], note)
