"""Summary: each player's results and style over recorded hands."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from operator import add
from typing import NamedTuple

from holdem_arena.reports.sheets import FEW_DEALS, STYLE, Sheet, interval, percent
from holdem_arena.variance import style
from holdem_arena.variance.estimates import student_t
from holdem_cli.table.hand_summary import HandSummary
from holdem_env import TableConfig
from holdem_env.histories.script import CHIPS
from holdem_env.table.naming import table_name

# The heading of each column, by the figure in it.
COLUMNS = {
    "name": "Player",
    "hands": "Hands",
    "net": "Net",
    "bb_per_100": "bb/100",
    **dict(zip(("vpip", "pfr", "three_bet", "aggression", "showdown"), STYLE, strict=True)),
}


class PlayerSummary(NamedTuple):
    """A player's hands in one `unit`. One hand gives no interval, and so no `bb_per_100` either."""

    name: str
    unit: str
    hands: int
    net: Decimal
    bb_per_100: float | None
    ci95: float | None
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    aggression: float | None
    showdown: float | None

    def cells(self, with_unit: bool) -> list[str]:
        """The player's row under COLUMNS."""
        rate = "-" if self.bb_per_100 is None else interval(self.bb_per_100, self.ci95 or 0.0)
        shares = (self.vpip, self.pfr, self.three_bet, self.aggression, self.showdown)
        net = f"{self.net:{'+' if self.net else ''},f}" + f" {self.unit}" * with_unit
        return [self.name, f"{self.hands:,}", net, rate, *map(percent, shares)]


class _Tally:
    """One player's hands so far, with the mean and squared deviations of their big blinds."""

    __slots__ = ("counts", "hands", "mean", "net", "seats", "squares")

    def __init__(self) -> None:
        self.hands, self.mean, self.squares, self.net, self.seats = 0, 0.0, 0.0, Decimal(0), 0
        self.counts = [0] * style.NUM_COUNTS

    def add(self, blinds: float) -> None:
        self.hands += 1
        self.mean += (gap := blinds - self.mean) / self.hands
        self.squares += gap * (blinds - self.mean)

    def summary(self, name: str, unit: str) -> PlayerSummary:
        def share(count: int, among: int) -> float | None:
            return self.counts[count] / among if among else None

        hands, rate, half = self.hands, None, None
        if hands > 1:
            error = math.sqrt(self.squares / (hands - 1) / hands)
            rate, half = 100 * self.mean, 100 * student_t(hands) * error
        shares = (
            share(style.ENTERED, self.seats),
            share(style.RAISED, self.seats),
            share(style.THREE_BET, self.counts[style.COULD_THREE_BET]),
            share(style.BETS, self.counts[style.BETS] + self.counts[style.CALLS]),
            share(style.SHOWED, self.seats),
        )
        return PlayerSummary(name, unit, hands, self.net, rate, half, *shares)


class Summary:
    """Adds hands up by player and by unit of money.

    Attributes:
        hands: Those counted: each has a result, and was not read before.
        duplicates: Those left out for having been read before.
        missing: By unit, the money that left pots though no rake was stated.
    """

    def __init__(self) -> None:
        self.hands = self.duplicates = 0
        self.missing = defaultdict[str, Decimal](Decimal)
        self._tallies = defaultdict[tuple[str, str], _Tally](_Tally)
        self._stakes = defaultdict[str, set[Decimal]](set)
        self._table: TableConfig | None = None
        self._by_position = self._cash_outs = False

    def add(self, hand: HandSummary) -> None:
        """Counts the hand, if it is matched and has a result."""
        replay = hand.replay
        self.duplicates += replay.duplicate
        if replay.payoffs is None or replay.duplicate:
            return
        chip, unit = replay.chip, replay.unit
        same_table = unit == CHIPS and chip == 1 and (not self.hands or hand.table == self._table)
        self._table = hand.table if same_table else None
        self.hands += 1
        self._stakes[unit].add(hand.big_blind * chip)
        if replay.missing:
            self.missing[unit] += replay.missing * chip
        self._cash_outs |= replay.net != replay.payoffs
        self._by_position |= any(seat.name == f"p{n}" for n, seat in enumerate(hand.seats, 1))
        # Seats with one name make one sample, since their results are not independent.
        nets = Counter[str]()
        for seat in hand.seats:
            tally = self._tallies[seat.name, unit]
            tally.seats += 1
            tally.counts = list(map(add, tally.counts, seat.counts))
            nets[seat.name] += seat.net or 0
        for name, net in nets.items():
            self._tallies[name, unit].net += net * chip
            self._tallies[name, unit].add(net / hand.big_blind)

    @property
    def table(self) -> str | None:
        """The name of the table, if all the hands were played at one and for chips."""
        return table_name(self._table) if self._table else None

    def players(self) -> list[PlayerSummary]:
        """Those with the most hands first, and among them the biggest winners in each unit."""
        players = (tally.summary(*key) for key, tally in self._tallies.items())
        return sorted(players, key=lambda each: (-each.hands, each.unit, -each.net, each.name))

    def _title(self, hands_read: int) -> str:
        title = f"Results of {self.hands:,} hand{'s' * (self.hands != 1)}"
        units = list(self._stakes)
        if table := self.table:
            title += f" at {table}"
        elif len(units) == 1 and units != [CHIPS]:
            title += f" in {units[0]}"
        left_out = {
            "damaged, skipped or with no result": hands_read - self.hands - self.duplicates,
            "read before": self.duplicates,
        }
        told = "; ".join(f"{count:,} {why}" for why, count in left_out.items() if count)
        return f"{title} (left out: {told})" if told else title

    def sheet(self, players: Sequence[PlayerSummary], hands_read: int) -> Sheet:
        """A table of these players, with notes on how to read its figures."""
        mixed = len(self._stakes) > 1
        missing = " and ".join(f"{money:,f} {unit}" for unit, money in self.missing.items())
        notes = {
            "± is a 95% interval over a player's hands, with the luck left in.": True,
            f"With fewer than {FEW_DEALS} hands, an interval may be too narrow.": any(
                player.hands < FEW_DEALS for player in players
            ),
            "A player has a row for each unit of money.": mixed,
            "The stakes vary, so bb/100 takes each hand in its own big blinds.": any(
                len(stakes) > 1 for stakes in self._stakes.values()
            ),
            "A player who cashed out counts for what they took home.": self._cash_outs,
            f"{missing} went missing from pots with no stated rake, and counted as rake.": missing,
            "A player without a name goes by seat: p1 is left of the button.": self._by_position,
        }
        note = " ".join(text for text, applies in notes.items() if applies)
        rows = [player.cells(mixed) for player in players]
        return Sheet(self._title(hands_read), list(COLUMNS.values()), rows, note)
