"""The HTML report: one file, with no script and nothing to fetch."""

import math

from holdem_arena.reports.findings import fault_alerts, summary, verdict
from holdem_arena.reports.html_table import escaped, html_table
from holdem_arena.reports.sheets import warning_lines
from holdem_arena.reports.tournament import cross_sheet, detail_sheets, standings_sheet
from holdem_arena.reports.winnings_chart import winnings_chart
from holdem_arena.tournament.results import TournamentResult

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff;
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem; -webkit-text-size-adjust: 100% }
h1 { margin-bottom: 0; line-height: 1.2 } h2 { margin: 2rem 0 .5rem; font-size: 1.15rem }
h1, p, .words { overflow-wrap: anywhere } p { color: #57606a; margin: .4rem 0 }
.verdict, .warning { color: #1c2128; background: #e8f1fb; padding: .5rem .7rem }
.warning, .standings [data-marked] { background: #fff4d6 }

table { border-spacing: 0; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .7rem; text-align: right; border-bottom: 1px solid #d8dee4 }
td { white-space: pre } thead th { vertical-align: bottom; background: #fff }
tbody th { font-weight: 400 } .words { text-align: left }
small { font-size: 13px; font-weight: 400; color: #3d444d }
.standings tr > :first-child { text-align: left }
.standings .faults { color: #b3261e } .faults, .sure { font-weight: 650 }

/* A wide table scrolls by itself, under its names. The shadow shows that there is more. */
.scroll { overflow: auto; background: linear-gradient(#fff, #fff) right / 16px 100% no-repeat local,
  linear-gradient(to left, #0004, #0000) right / 12px 100% no-repeat }
.wide .words { position: sticky; left: 0; background: #fff; width: 16rem; min-width: 11rem;
  border-right: 1px solid #d8dee4 }
.wide small { display: block }
.scroll:has(.heat) { max-height: 90vh } .heat thead { position: sticky; top: 0; z-index: 1 }
.heat td { border: 1px solid #fff; padding: .3rem .5rem }

.chart { height: 20rem; margin: 1rem 1.2rem 2.2rem 0 }
.chart > svg { width: 100%; height: 100% } .chart svg { overflow: visible }
.chart text { font-size: 13px; fill: #57606a }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.key { display: inline-block; margin-right: 1.2rem; color: #1c2128 }
.key svg { width: 26px; height: 10px; margin-right: .35rem }

@media (max-width: 44rem) {
  body { font-size: 14px; margin: 1rem auto; padding: 0 .6rem } h1 { font-size: 1.5rem }
  th, td, .heat td { padding: .3rem .35rem } small { display: block; font-size: 12px }
  .standings { width: 100% }
  .wide .words { min-width: 6.5rem; font-size: 13px } .chart { height: 15rem }
}
@media print { .scroll:has(.heat) { max-height: none } }
"""
_WIN, _LOSS = "33,113,181", "217,95,2"


def _standings(result: TournamentResult) -> str:
    sheet, players = standings_sheet(result), result.ranked

    def mark(row: int, column: int) -> str:
        if row < 0:
            return ""
        faulty = any(players[row].faults.values())
        marked = faulty or getattr(players[row], "flagged", False)
        is_faults = sheet.header[column] == "Faults"
        return " data-marked" * marked + ' class="faults"' * (faulty and is_faults)

    return html_table(sheet, "standings", mark)


def _heat_map(result: TournamentResult) -> str:
    even, order = 0.5 if result.format == "freeze-out" else 0.0, result.order
    largest = max(abs(cell.value - even) for row in result.cross_table for cell in row if cell)

    def shade(row: int, column: int) -> str:
        if row < 0 and column == 0:
            return ""
        if row < 0 or column == 0:
            return f' title="{escaped(result.players[order[max(row, column - 1)]].name)}"'
        if (cell := result.cross_table[order[row]][order[column - 1]]) is None:
            return ' style="background:#f0f2f4"'
        # The root keeps close matches visible beside a rout.
        depth = 0.6 * math.sqrt(abs(cell.value - even) / largest) if largest else 0
        colour = f"rgba({_WIN if cell.value > even else _LOSS},{depth:.2f})"
        return f' style="background:{colour}"' + ' class="sure"' * cell.significant

    return html_table(cross_sheet(result), "wide heat", shade)


def html_report(result: TournamentResult) -> str:
    """The whole page: verdict, warnings, standings, cross-table, winnings over time and details."""
    alerts = [*fault_alerts(result), *warning_lines(result.warnings)]
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            f"<title>{escaped(result.name)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
            f"<h1>{escaped(result.name)}</h1>\n<p>{escaped(summary(result))}</p>",
            f'<p class="verdict">{escaped(verdict(result))}</p>',
            *(f'<p class="warning">{escaped(line)}</p>' for line in alerts),
            _standings(result),
            _heat_map(result),
            winnings_chart(result),
            *map(html_table, detail_sheets(result)),
            "</body>\n</html>\n",
        ]
    )
