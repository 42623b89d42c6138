"""The HTML report: one file, with no script and nothing to fetch."""

import html
import math
from collections.abc import Callable

from holdem_arena.reports.sheets import Sheet, printable, warning_lines
from holdem_arena.reports.tournament import cross_sheet, detail_sheets, standings_sheet, summary
from holdem_arena.tournament.results import TournamentResult

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff;
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { margin: 2rem 0 .5rem; font-size: 1.15rem }
p { color: #57606a; margin: .4rem 0 } .scroll { overflow-x: auto }
.warning { color: #1c2128; background: #fff4d6; padding: .5rem .7rem; overflow-wrap: anywhere }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .7rem; text-align: right; border-bottom: 1px solid #d8dee4 }
td { white-space: pre } th { vertical-align: bottom }
.words { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 7rem }
.heat td, .heat th { border: 2px solid #fff } .sure { font-weight: 650 }
svg { width: 100%; height: auto } svg text { font-size: 13px; fill: #57606a }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
.key { display: inline-block; margin-right: 1.2rem; color: #1c2128 }
.key svg { width: 26px; height: 10px; margin-right: .35rem }
"""
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_DASHES = ("none", "7 4", "2 3")
_WIN, _LOSS = "33,113,181", "217,95,2"
_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 930, 12, 330


def _text(text: str) -> str:
    return html.escape(printable(text))


def _table(sheet: Sheet, shade: Callable[[int, int], str] | None = None) -> str:
    def cell(tag: str, row: int, column: int, text: str) -> str:
        if column in sheet.words:
            return f'<{tag} class="words">{_text(text)}</{tag}>'
        extra = shade(row, column - 1) if shade and tag == "td" else ""
        return f"<{tag}{extra}>{_text(text)}</{tag}>"

    lines = [
        "".join(cell("th" if row < 0 else "td", row, *each) for each in enumerate(cells))
        for row, cells in enumerate([sheet.header, *sheet.rows], -1)
    ]
    rows = "\n".join(f"<tr>{line}</tr>" for line in lines)
    kind = ' class="heat"' if shade else ""
    table = f'<div class="scroll"><table{kind}>\n{rows}\n</table></div>'
    return f"<h2>{sheet.title}</h2>\n{table}\n<p>{_text(sheet.note)}</p>"


def _heat_map(result: TournamentResult) -> str:
    even, order = 0.5 if result.format == "freeze-out" else 0.0, result.order
    largest = max(abs(cell.value - even) for row in result.cross_table for cell in row if cell)

    def shade(row: int, column: int) -> str:
        if (cell := result.cross_table[order[row]][order[column]]) is None:
            return ' style="background:#f0f2f4"'
        # The root keeps close matches visible beside a rout.
        depth = 0.6 * math.sqrt(abs(cell.value - even) / largest) if largest else 0
        colour = f"rgba({_WIN if cell.value > even else _LOSS},{depth:.2f})"
        return f' style="background:{colour}"' + ' class="sure"' * cell.significant

    return _table(cross_sheet(result), shade)


def _ticks(low: float, high: float) -> list[float]:
    """Round values that span the range in about six steps."""
    rough = (high - low or 6) / 6
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= rough)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _chart(result: TournamentResult) -> str:
    values = [0.0, *(value for curve in result.winnings for value in curve)]
    levels, end = _ticks(min(values), max(values)), result.played[-1]
    unit, time = ("Prizes", "games") if result.format == "freeze-out" else ("Big blinds", "hands")

    def x(played: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * played / end:.1f}"

    def y(won: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (won - levels[0]) / (levels[-1] - levels[0]):.1f}"

    parts, keys = [], []
    for level in levels:
        ink = "#e4e8ec" if level else "#8c959f"
        parts.append(f'<path d="M{_LEFT} {y(level)}H{_RIGHT}" stroke="{ink}"/>')
        place = f'x="{_LEFT - 8}" y="{y(level)}" dy="4" text-anchor="end"'
        parts.append(f"<text {place}>{level:,.10g}</text>")
    for tick in (tick for tick in _ticks(0, end) if tick <= end and tick == int(tick)):
        place = f'x="{x(tick)}" y="{_BOTTOM + 20}" text-anchor="middle"'
        parts.append(f"<text {place}>{tick:,.0f}</text>")
    for turn, number in enumerate(result.order):
        dash, colour = divmod(turn, len(_COLOURS))
        pen = f'stroke="{_COLOURS[colour]}" stroke-dasharray="{_DASHES[dash % len(_DASHES)]}"'
        curve = [(0, 0.0), *zip(result.played, result.winnings[number], strict=True)]
        points = " ".join(f"{x(played)},{y(won)}" for played, won in curve)
        name = _text(result.players[number].name)
        parts.append(f'<polyline {pen} points="{points}"><title>{name}</title></polyline>')
        swatch = f'<svg viewBox="0 0 26 10"><polyline {pen} points="0,5 26,5"/></svg>'
        keys.append(f'<span class="key">{swatch}{name}</span>')
    label = f"{unit} won, by the number of {time} played"
    return "\n".join(
        [
            f"<h2>Winnings over time</h2>\n<p>{label}.</p>",
            f'<svg viewBox="0 0 960 360" role="img" aria-label="{label}">',
            *parts,
            f"</svg>\n<p>{''.join(keys)}</p>",
        ]
    )


def html_report(result: TournamentResult) -> str:
    """The whole page: warnings, standings, cross-table, winnings over time, style and faults."""
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            f"<title>{_text(result.name)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
            f"<h1>{_text(result.name)}</h1>\n<p>{_text(summary(result))}</p>",
            *(f'<p class="warning">{_text(line)}</p>' for line in warning_lines(result.warnings)),
            _table(standings_sheet(result)),
            _heat_map(result),
            _chart(result),
            *map(_table, detail_sheets(result)),
            "</body>\n</html>\n",
        ]
    )
