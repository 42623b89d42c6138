"""A tournament's results as tables of text, best player first."""

from collections.abc import Sequence

from holdem_arena.reports.findings import goes_by_place, prize_digits
from holdem_arena.reports.sheets import (
    STYLE,
    WINNINGS,
    Sheet,
    fault_sheets,
    few_deals_note,
    interval,
    marked_name,
    marks,
    shortened,
    style,
    winnings,
)
from holdem_arena.tournament.history import Rating, Run
from holdem_arena.tournament.results import (
    Cell,
    FreezeOutStanding,
    PlaceShare,
    RoundRobinStanding,
    Standing,
    TournamentResult,
)

_MOST_RUNS = 20
_LABEL, _HEADING = 28, 10  # the most characters of a name beside a row, and above a column


def _keys(result: TournamentResult) -> list[str]:
    """Each player's rank, with a letter where it is shared, as in 1, 2a, 2b, 4."""
    ranks = [player.rank for player in result.ranked]

    def letters(number: int) -> str:
        return (letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)

    return [
        f"{rank}{letters(row - ranks.index(rank)) * (ranks.count(rank) > 1)}"
        for row, rank in enumerate(ranks)
    ]


def labels(result: TournamentResult) -> list[str]:
    """What the players are called below the standings: rank, short name and marks."""
    return [
        f"{key}. {shortened(player.name, _LABEL)}{marks(player)}"
        for key, player in zip(_keys(result), result.ranked, strict=True)
    ]


def _rank(result: TournamentResult, number: int) -> str:
    """The rank and, unless it is sure, the best and worst that it could be, as in 2 (1-4)."""
    sure = [cell.value for cell in result.leads[number] if cell and cell.significant]
    best = 1 + sum(lead < 0 for lead in sure)
    worst = len(result.players) - sum(lead > 0 for lead in sure)
    return f"{result.players[number].rank}" + f" ({best}-{worst})" * (best < worst)


def _mean_place(player: FreezeOutStanding) -> str:
    return interval(player.mean_place, player.place_ci95, "", 2)


def _score(result: TournamentResult, player: Standing) -> str:
    """The figure that ranks the player, with its interval."""
    if isinstance(player, RoundRobinStanding):
        return winnings(player)[0]
    if goes_by_place(result):
        return _mean_place(player)
    return interval(player.mean_prize, player.prize_ci95, "", prize_digits(result))


def _fresh_note(players: list[Standing]) -> str:
    """Says who met no deal twice, if anybody did."""
    fresh = [
        each.name
        for each in players
        if isinstance(each, RoundRobinStanding) and each.fresh_hands == each.hands
    ]
    whose = "All matches" if len(fresh) == len(players) else f"The matches of {', '.join(fresh)}"
    return f" {whose} were on fresh deals." if fresh else ""


def standings_sheet(result: TournamentResult) -> Sheet:
    """Each player's rank, name, result with its interval, and faults: few enough for a phone."""
    shared = "± is a 95% interval. Brackets hold the ranks that the results leave open."
    if result.format == "freeze-out":
        score = "Mean place" if goes_by_place(result) else "Mean prize"
        note = f"Freeze-outs count as they ended, and are not corrected for luck. {shared}"
        if result.games_cut_short:
            note += f" Games that reached max_hands and went by chips: {result.games_cut_short:,}."
    else:
        score = WINNINGS[0]
        note = f"Big blinds won per 100 hands, corrected for luck. {shared}"
        if result.sampled_groups:
            note = "The bb/100 that each would win if all groups met, fitted to those that did. "
            note += shared
        note += few_deals_note(result.samples) + _fresh_note(result.ranked)
    rows = [
        [
            _rank(result, number),
            marked_name(player),
            _score(result, player),
            f"{sum(player.faults.values()):,}",
        ]
        for number, player in zip(result.order, result.ranked, strict=True)
    ]
    return Sheet("Standings", ["Rank", "Player", score, "Faults"], rows, note, (1,))


def history_sheet(result: TournamentResult, runs: Sequence[Run]) -> Sheet | None:
    """Each player's result and rank in the latest runs, if there was more than one."""
    if len(runs) < 2:
        return None
    shown, by_prize = (
        list(enumerate(runs, 1))[: -_MOST_RUNS - 1 : -1],
        result.format == "freeze-out",
    )
    sign, digits = ("", prize_digits(result)) if by_prize else ("+", 1)

    def cell(rating: Rating | None) -> str:
        return f"{interval(*rating[1:], sign, digits)} (#{rating.rank})" if rating else "-"

    rows = [
        [label, *(cell(run.ratings.get(player.name)) for _, run in shown)]
        for label, player in zip(labels(result), result.ranked, strict=True)
    ]
    header = [f"Run {number}, {run.date.day} {run.date:%b}" for number, run in shown]
    note = (
        f"{'Mean prize' if by_prize else 'bb/100'} and rank after each run that changed something, "
        "the latest first. Each is against the entrants of its day."
    )
    return Sheet("Over the reruns", ["Player", *header], rows, note)


def _cell(cell: Cell | None, as_share: bool) -> str:
    if cell is None:
        return ""
    mark = "*" if cell.significant else " "
    return (f"{cell.value:.0%}" if as_share else interval(cell.value, cell.ci95)) + mark


def cross_sheet(result: TournamentResult) -> Sheet:
    """How each player did against each other one."""
    as_share, order = result.format == "freeze-out", result.order
    rows = [
        [label, *(_cell(result.cross_table[a][b], as_share) for b in order)]
        for a, label in zip(order, labels(result), strict=True)
    ]
    if as_share:
        note = "How often the row finished ahead of the column."
    elif result.table["num_players"] == 2:
        note = "The bb/100 that the row won from the column, corrected for luck."
    else:
        note = "Half the row's lead over the column where both sat, in bb/100 corrected for luck."
    note += " A blank pair never met." * bool(result.sampled_groups)
    header = [player.name for player in result.ranked]
    if any(shortened(name, _HEADING) != name for name in header):
        header, note = _keys(result), f"{note} Columns are numbered like the rows."
    return Sheet("Cross-table", ["", *header], rows, f"{note} * is significant at the 5% level.")


def _place(place: PlaceShare) -> str:
    return f"{place.share:.0%} ({100 * place.low:.0f}-{100 * place.high:.0f})"


def detail_sheets(result: TournamentResult) -> list[Sheet]:
    """The places of freeze-outs or the totals and style of a round-robin, then any faults."""
    places, totals, styles = [], [], []
    for label, player in zip(labels(result), result.ranked, strict=True):
        if isinstance(player, FreezeOutStanding):
            places.append([label, _mean_place(player), *map(_place, player.places)])
        else:
            figures = [f"{player.total_bb:+z,.0f}", winnings(player)[1], str(player.runoff_rank)]
            totals.append([label, *figures])
            styles.append([label, *style(player)])
    numbers = [f"#{place + 1}" for place in range(result.table["num_players"])]
    sheets = [
        Sheet(
            "Places",
            ["Player", "Mean place", *numbers],
            places,
            "How often each place came, with 95% intervals.",
        ),
        Sheet(
            "Totals",
            ["Player", "Total bb", WINNINGS[1], "Run-off"],
            totals,
            "Totals are corrected for luck, and give the rank. Raw is the chips won, with the luck "
            "left in. Run-off is the rank if the last drops out with its matches, again and again."
            + " With a sample of the groups there is none, and it repeats the rank."
            * bool(result.sampled_groups),
        ),
        Sheet("Style", ["Player", *STYLE], styles),
    ]
    return [sheet for sheet in sheets if sheet.rows] + fault_sheets(result.ranked, labels(result))
