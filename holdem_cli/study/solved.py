"""The results of `holdem solve`, in words and as JSON."""

from dataclasses import asdict, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from holdem_arena import Grade, Leak
from holdem_arena.reports.sheets import Sheet, paragraph, percent
from holdem_cli.study.decision import caption, choice_of, facts_of
from holdem_cli.study.grid import Chart, Figures, cell_means
from holdem_env import Hand, PublicState, Range, TableConfig
from holdem_env.game.events import position_names
from holdem_env.game.lines import hand_after, read_line
from holdem_env.table.naming import table_name
from holdem_solver import Solution, Spot
from holdem_solver.ranges.asking import ask

_ROLES = ("out of position", "in position")


def _is_bare(spot: Spot) -> bool:
    """Whether it is just a pot and a stack, as `Spot.of_pot` makes it by antes and checks."""
    return bool(np.any(spot.table.ante)) and set(spot.line) <= set("k /")


def _game(spot: Spot) -> str:
    if not _is_bare(spot):
        return table_name(spot.table)
    rake = f" and a rake of {100 * spot.table.rake:g}%" if spot.table.rake else ""
    return f"{spot.table.betting.replace('_', '-')} with {min(spot.state().stacks):,} behind{rake}"


class Decision:
    """The decision of a solution that further actions and cards lead to, ready to be shown."""

    def __init__(self, solution: Solution, then: str, deal: str, equity: bool = False) -> None:
        self.strategy = found = solution.strategy(then, deal)
        self.state = PublicState(hand_after(solution.table, found.line, found.board))
        first_street = (len(solution.spot.board) - 2) * _is_bare(solution.spot)
        self.caption, self._solution = caption(self.state, first_street), solution
        played = {name: np.dot(found.holdings[name], each) for name, each in found.values.items()}
        self.values, self.equity = (
            cell_means(each, found.range) for each in (played, found.equity)
        )
        shown = (
            {name: 100 * share for name, share in self.equity.items()} if equity else self.values
        )
        digits = 0 if equity else max(0, 2 - int(np.log10(max([1, *map(abs, shown.values())]))))
        figures = Figures(
            "equity, in per cent" if equity else "value in chips",
            {name: f"{figure:z.{digits}f}" for name, figure in shown.items()},
        )
        chart = Chart.of(self.state, ask(solution, self.state), found.range)
        self.chart = replace(chart, figures=figures)

    def listed(self, shown: Range) -> str:
        found, rows = self.strategy, []
        for name, chances in _among(found.holdings, shown).items():
            values = [f" ({_chips(each, self._solution)})" for each in found.values.get(name, ())]
            cells = (f"{p:.1%}{value}" for p, value in zip_longest(chances, values, fillvalue=""))
            equity = percent(found.equity.get(name))
            rows.append([name, f"{found.range.get(name, 0):.3f}", equity, *cells])
        header = ["Holding", "Weight", "Equity", *(choice.label for choice in self.chart.overall)]
        note = "Each action has its chance, and in brackets its value in chips."
        return Sheet(self.caption, header, rows, note).as_text()


def _among(by_holding: dict[str, Any], shown: Range | None) -> dict[str, Any]:
    return {name: each for name, each in by_holding.items() if shown is None or name in shown}


def _positions(solution: Solution) -> list[str]:
    state = solution.spot.state()
    return [position_names(state.status, state.button)[seat] for seat in solution.spot.seats]


def _chips(amount: float, solution: Solution, sign: str = "") -> str:
    """With as many decimals as tell a hundredth of a percent of the pot."""
    decimals = max(0, 4 - int(np.log10(solution.spot.pot)))
    return f"{amount:{sign}z,.{decimals}f}"


def heading(solution: Solution) -> str:
    return f"Solved to {solution.exploitability:.2g}% of the pot at {_game(solution.spot)}"


def summary(solution: Solution, target: float | None) -> str:
    spot = solution.spot
    players = zip(_positions(solution), _ROLES, spot.ranges, solution.values, strict=True)
    rows = [
        [f"{name}, {role}", f"{held.combos:,.1f}", _chips(won, solution), f"{won / spot.pot:.1%}"]
        for name, role, held, won in players
    ]
    note = (
        f"Exploitable for {solution.exploitability:.3g}% of the pot after "
        f"{solution.iterations:,} iterations ({solution.seconds:,.2f} s)."
    )
    note += " That takes the locked play as given." * bool(solution.locks)
    if target is not None and solution.exploitability > target:
        note += f" That is short of the target, {target:g}%; raise --max-iterations."
    name = f"Table {_game(spot)}; board {' '.join(spot.board)}; pot {spot.pot:,}"
    return Sheet(name, ["Player", "Holdings", "Expects", "Of the pot"], rows, note).as_text()


def _label(table: TableConfig, leak: Leak) -> str:
    for action in read_line(hand := Hand(table, 0), leak.line):
        hand.step(action)
    return choice_of(hand, leak.action, 0.0).label


def grade_text(solution: Solution, agent: str, grade: Grade) -> str:
    names, spot = _positions(solution), solution.spot
    share = f"{grade.exploitability:{'.3g' if grade.exploitability < 100 else ',.0f'}}"
    verdict = f"{agent} is exploitable here for {share}% of the pot."
    if grade.margin > max(1, grade.exploitability):
        verdict += " Raises in the rarer lines were left out, so the true figure may be higher."
    elif grade.margin >= 0.005:
        verdict += (
            f" Raises in rare lines were left out, and could add {grade.margin:.2f}% at most."
        )
    rows = [
        [name, _chips(won, solution), _chips(fair, solution), _chips(won - fair, solution, "+")]
        for name, won, fair in zip(names, grade.values, solution.values, strict=True)
    ]
    header = ["As", "From the agent", "From the solution", "More"]
    sheets = [Sheet("A best response expects", header, rows)]
    if leaks := [
        [
            names[leak.player],
            leak.line.removeprefix(spot.line).strip() or "-",
            _label(spot.table, leak),
            f"{leak.share:.0%}",
            f"{leak.own_share:.0%}",
            _chips(leak.chips, solution, "+"),
        ]
        for leak in grade.leaks
    ]:
        header = ["As", "After", "The response plays", "How often", "The agent", "Gains"]
        note = "Gains are chips at the spot, over what the agent gets against itself in that seat."
        sheets.append(Sheet("Where the agent loses most", header, leaks, note, (0, 1, 2)))
    return "\n\n".join(["\n".join(paragraph(verdict)), *map(Sheet.as_text, sheets)])


def figures(
    solution: Solution,
    decision: Decision,
    shown: Range | None,
    agent: str | None,
    grade: Grade | None,
) -> dict[str, Any]:
    spot, chart = solution.spot, decision.chart
    found: dict[str, Any] = {
        "table": table_name(spot.table),
        "line": spot.line,
        "board": " ".join(spot.board),
        "pot": spot.pot,
        "positions": _positions(solution),
        "ranges": list(map(str, spot.ranges)),
        "values": solution.values,
        "exploitability": solution.exploitability,
        "iterations": solution.iterations,
        "seconds": solution.seconds,
        "strategy": {
            **facts_of(decision.state),
            "actions": [asdict(choice) for choice in chart.overall],
            "hands": chart.cells,
            "weights": chart.weights,
            "holdings": _among(decision.strategy.holdings, shown),
            "values": _among(decision.strategy.values, shown),
            "equity": _among(decision.strategy.equity, shown),
        },
    }
    if grade is not None:
        leaks = [vars(leak) | {"action": _label(spot.table, leak)} for leak in grade.leaks]
        found["grade"] = {"agent": agent, **vars(grade), "leaks": leaks}
    return found
