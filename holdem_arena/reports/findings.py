"""What a tournament was and what it showed, in sentences, for the terminal and the report alike."""

import math
from collections.abc import Sequence

from holdem_arena.reports.sheets import interval, marked_name
from holdem_arena.tournament.results import TournamentResult
from holdem_env.table.naming import table_name

_MOST_NAMED = 6  # in one sentence


def _listed(items: Sequence[str], most: int = _MOST_NAMED) -> str:
    """As in "a, b and c"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def summary(result: TournamentResult) -> str:
    """The format, table, length and seed, and any prizes."""
    game, seats = table_name(result.table), result.table["num_players"]
    group = "pair" if seats == 2 else "group"
    each = f" for each {group}" if len(result.players) > seats else ""
    if result.sampled_groups:
        each = f" for each of {result.sampled_groups:,} sampled {group}s"
    each += ", on secret deals" if result.secret_deals else f", seed {result.seed}"
    if result.format != "freeze-out":
        return f"Round-robin of {game}: {result.samples * seats:,} hands{each}."
    paid = [f"{prize:,.15g} for #{n}" for n, prize in enumerate(result.prizes, 1) if prize]
    prizes = f"Prizes in each game: {_listed(paid, seats)}" if paid else "There were no prizes"
    return f"Freeze-outs of {game}: {result.samples:,} games{each}. {prizes}."


def goes_by_place(result: TournamentResult) -> bool:
    """Whether these are freeze-outs in which every place pays the same."""
    return len(set(result.prizes)) == 1


def prize_digits(result: TournamentResult) -> int:
    """The decimals that tell mean prizes apart."""
    largest = max(result.prizes) or 1
    return 0 if largest >= 1000 else min(max(2, 2 - math.floor(math.log10(largest))), 9)


def verdict(result: TournamentResult) -> str:
    """Who is first, by how much, and who cannot be told apart from it."""
    first, second, *others = result.order
    leads, names = result.leads[first], list(map(marked_name, result.players))
    lead = leads[second]
    assert lead is not None
    if result.format != "freeze-out":
        gap = f"{interval(lead.value, lead.ci95, '')} bb/100"
    elif goes_by_place(result):
        gap = f"{interval(lead.value, lead.ci95, '', 2)} in mean place"
    else:
        gap = f"{interval(lead.value, lead.ci95, '', prize_digits(result))} in mean prize"
    ahead = f"{names[first]} leads {names[second]} by {gap}{' over all opponents' * bool(others)}"
    close = [names[other] for other in others if (cell := leads[other]) and not cell.significant]
    if not lead.significant:
        if result.players[first].rank == result.players[second].rank:
            ahead = f"{names[first]} and {names[second]} are level"
        more = f" First place could also belong to {_listed(close)}." if close else ""
        return f"The first two places cannot be told apart: {ahead}.{more}"
    if close:
        return f"First place is open: {ahead}, but cannot be told apart from {_listed(close)}."
    return f"First place is clear at the 5% level: {ahead}."


def fault_alerts(result: TournamentResult) -> list[str]:
    """Sentences on the entries left out, those that failed to start, and the others with faults."""
    absent, faulty = [], []
    for player in result.ranked:
        if player.failed_starts:
            some = player.failed_starts < player.matches
            when = f", in {player.failed_starts:,} of {player.matches:,} matches" * some
            absent.append(f"{player.name} (rank {player.rank}{when})")
        elif count := sum(player.faults.values()):
            faulty.append(f"{player.name} ({count:,})")
    alerts = [f"Left out: {name}: {cause}" for name, cause in result.left_out.items()]
    if absent:
        alerts.append(
            f"Did not start: {_listed(absent)}. An absent entrant checks or folds, so its rank "
            "says little of its play, and the others' results include those hands."
        )
    if faulty:
        alerts.append(f"Had faults: {_listed(faulty)}. A player at fault checks or folds.")
    return alerts
