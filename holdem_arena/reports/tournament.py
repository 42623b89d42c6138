"""A tournament's results as tables of text, best player first."""

from holdem_arena.reports.sheets import (
    STYLE,
    WINNINGS,
    Sheet,
    fault_sheets,
    interval,
    interval_note,
    marked_name,
    style,
    winnings,
)
from holdem_arena.tournament.results import (
    Cell,
    FreezeOutStanding,
    PlaceShare,
    RoundRobinStanding,
    Standing,
    TournamentResult,
)


def summary(result: TournamentResult) -> str:
    """The format, game, length and seed, in a line."""
    table, seats = result.table, result.table["num_players"]
    game = f"{seats}-player {table['betting'].replace('_', ' ')}"
    group = "pair" if seats == 2 else "group"
    each = f" for each {group}" if len(result.players) > seats else ""
    if result.format == "freeze-out":
        return f"Freeze-outs, {game}, {result.samples:,} games{each}, seed {result.seed}"
    return f"Round-robin, {game}, {result.samples * seats:,} hands{each}, seed {result.seed}"


def _place(place: PlaceShare) -> str:
    return f"{place.share:.0%} ({100 * place.low:.0f}-{100 * place.high:.0f})"


def _figures(player: Standing) -> list[str]:
    if isinstance(player, RoundRobinStanding):
        return [str(player.runoff_rank), f"{player.total_bb:+z,.0f}", *winnings(player)]
    return [
        interval(player.mean_prize, player.prize_ci95, "", 2),
        interval(player.mean_place, player.place_ci95, "", 2),
        *map(_place, player.places),
    ]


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
    """Each player's rank, result and number of faults."""
    players = [result.players[number] for number in result.order]
    if isinstance(players[0], FreezeOutStanding):
        header = ["Prize", "Place", *(f"#{n}" for n in range(1, len(players[0].places) + 1))]
        note = "The mean prize and place, and how often each place came, with 95% intervals."
        if result.games_cut_short:
            note += f" Games that reached max_hands and went by chips: {result.games_cut_short:,}."
    else:
        header = ["Run-off", "Total bb", *WINNINGS]
        note = "Rank is by total winnings, and Run-off by instant run-off. "
        note += interval_note(result.samples) + _fresh_note(players)
    rows = [
        [str(each.rank), marked_name(each), *_figures(each), f"{sum(each.faults.values()):,}"]
        for each in players
    ]
    return Sheet("Standings", ["Rank", "Player", *header, "Faults"], rows, note, (1,))


def _cell(cell: Cell | None, as_share: bool) -> str:
    if cell is None:
        return ""
    mark = "*" if cell.significant else " "
    return (f"{cell.value:.0%}" if as_share else interval(cell.value, cell.ci95)) + mark


def cross_sheet(result: TournamentResult) -> Sheet:
    """How each player did against each other one."""
    as_share = result.format == "freeze-out"
    names = [result.players[number].name for number in result.order]
    rows = [
        [name, *(_cell(result.cross_table[a][b], as_share) for b in result.order)]
        for a, name in zip(result.order, names, strict=True)
    ]
    if as_share:
        note = "How often the row finished ahead of the column."
    elif result.table["num_players"] == 2:
        note = "The bb/100 that the row won from the column."
    else:
        note = "Half the row's lead over the column, in bb/100, at the tables where both sat."
    return Sheet("Cross-table", ["", *names], rows, f"{note} * is significant at the 5% level.")


def detail_sheets(result: TournamentResult) -> list[Sheet]:
    """A round-robin's rates of style, and the faults by kind if there were any."""
    players, sheets = [result.players[number] for number in result.order], []
    if styles := [[p.name, *style(p)] for p in players if isinstance(p, RoundRobinStanding)]:
        sheets.append(Sheet("Style", ["Player", *STYLE], styles))
    return sheets + fault_sheets(players)
