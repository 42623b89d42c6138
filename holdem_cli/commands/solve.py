"""holdem solve"""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from holdem_cli.options import AGENT_HELP, Board, Json, Line, Network
from holdem_cli.output import notices, print_json, progress, until_stopped

_RANGE = "as in 'QQ+,AKs,A5s:0.5', or @FILE. [default: every holding, or the --agent's range]"
StreetSizes = Annotated[str | None, typer.Option(help="Other sizes for this street.")]


class Shown(StrEnum):
    VALUE = "value"
    EQUITY = "equity"


def command(
    table: Annotated[
        str | None, typer.Option(help="A preset's name or a table file. [default: no-limit]")
    ] = None,
    line: Line = "",
    board: Board = "",
    pot: Annotated[
        int | None, typer.Option(help="With --stack, in place of --line: the chips in the middle.")
    ] = None,
    stack: Annotated[int | None, typer.Option(help="The chips that each player has left.")] = None,
    oop: Annotated[str | None, typer.Option(help=f"The range out of position, {_RANGE}")] = None,
    ip: Annotated[str | None, typer.Option(help="The range in position, likewise.")] = None,
    sizes: Annotated[
        str | None,
        typer.Option(
            help="The bets and raises: shares of the pot such as 0.5 or 33%, a multiple such as "
            "3x, min and max, or none. Add others by street, oop or ip, and bet or raise, as in "
            "'50%,max; ip raise: 3x'. [default: 0.75,max]"
        ),
    ] = None,
    flop_sizes: StreetSizes = None,
    turn_sizes: StreetSizes = None,
    river_sizes: StreetSizes = None,
    lock: Annotated[
        list[str] | None,
        typer.Option(help="Fix the play after a line, as in 'k: AA,KK = 0,0,1'. Repeatable."),
    ] = None,
    max_raises: Annotated[
        int | None, typer.Option(help="The most bets and raises on a street.")
    ] = None,
    target: Annotated[
        float, typer.Option(help="Stop at this exploitability, in percent of the pot.")
    ] = 0.5,
    max_iterations: Annotated[int, typer.Option(help="Or after so many iterations.")] = 10_000,
    memory: Annotated[
        float | None, typer.Option(help="The gigabytes that it may take. [default: what is free]")
    ] = None,
    threads: Annotated[int | None, typer.Option(help="[default: one for each core]")] = None,
    agent: Annotated[
        str | None,
        typer.Option(help=f"Grade this agent here, with the ranges that it plays: {AGENT_HELP}."),
    ] = None,
    network: Network = None,
    save: Annotated[Path | None, typer.Option(help="Keep the solution in this file.")] = None,
    load: Annotated[
        Path | None, typer.Option(help="Show a saved solution in place of solving.")
    ] = None,
    then: Annotated[
        str, typer.Option(help="Show the decision after these further actions, as in 'k r75%'.")
    ] = "",
    deal: Annotated[str, typer.Option(help="The cards that come during --then, as in 2s.")] = "",
    cards: Annotated[
        str | None,
        typer.Option(help="List these holdings, as in AsKd or QQ+, in place of the grid."),
    ] = None,
    show: Annotated[
        Shown, typer.Option(case_sensitive=False, help="The figure in each cell of the grid.")
    ] = Shown.VALUE,
    out: Annotated[
        Path | None, typer.Option(help="Save the grid as .png, .svg or .pdf instead.")
    ] = None,
    json: Json = False,
) -> None:
    """Solve a heads-up spot on the flop, turn or river, or grade an agent in one."""
    from holdem_agents import load_agent
    from holdem_arena.exploit.grading import Grader
    from holdem_cli.study import solved
    from holdem_cli.study.drawing import bars, picture_format, print_chart, save_chart
    from holdem_cli.study.solver_input import (
        check_decision,
        read_locks,
        read_range,
        sizes_by_key,
        spot_of,
    )
    from holdem_env import HoldemError, TableConfig
    from holdem_env.files import require_writable
    from holdem_env.settings import positive_number
    from holdem_solver import Solution, Spot, solve
    from holdem_solver.tree.sizes import Bets

    streets = {"flop": flop_sizes, "turn": turn_sizes, "river": river_sizes}
    given = {"table": table, "line": line, "board": board, "oop": oop, "ip": ip, "sizes": sizes}
    given |= {f"{street}-sizes": each for street, each in streets.items()}
    others = {"max-raises": max_raises, "pot": pot, "stack": stack, "lock": lock or None}
    for option, value in (given | others).items() if load else ():
        if value not in (None, ""):
            raise HoldemError(f"--{option} does not go with --load, as the file has its own")
    if (pot is None) != (stack is None) or (pot is not None and (line or agent)):
        raise HoldemError("give --pot and --stack together, and without --line and --agent")
    if lock and agent:
        raise HoldemError("--lock does not go with --agent, which is graded against free play")
    if out is not None:
        picture_format(out)
    for path in filter(None, (save, out)):
        require_writable(path)
    shown = None if cards is None else read_range(cards, "--cards")

    with progress("Solving") as report, notices("holdem_solver"):
        solution = None if load is None else Solution.load(load)
        config = solution.table if solution else TableConfig.load(table or "no-limit")
        if pot is not None and stack is not None:
            start = Spot.of_pot(pot, stack, board, table=table)
            config, line = start.table, start.line
        player = None if agent is None else load_agent(agent, config, network=network)
        spot = solution.spot if solution else spot_of(config, line, board, oop, ip, player)
        by_street = sizes_by_key(sizes, streets)
        bets = Bets(solution.sizes) if solution else Bets.of(by_street, max_raises)
        check_decision(spot, bets, then, deal, shown)
        grader, stopped = None, None
        if player is not None:
            grader = Grader(player, spot, Bets(bets.sizes), positive_number(target, "target"))
        if solution is None:
            limits: dict[str, Any] = {"max_raises": max_raises, "max_iterations": max_iterations}
            limits["locks"] = read_locks(lock or ())
            work = partial(solve, spot, by_street, target, memory=memory, threads=threads, **limits)
            solution, stopped = until_stopped(partial(work, progress=report))
    if save is not None:
        solution.save(save)
    decision, grade = solved.Decision(solution, then, deal, show is Shown.EQUITY), None
    if grader is not None and not stopped:
        try:
            with progress("Grading") as report:
                grade = grader.grade(report)
        except KeyboardInterrupt as stop:  # the solve still shows
            stopped = stop
    if out is not None:
        save_chart(decision.chart, solved.heading(solution), decision.caption, out)
    if json:
        print_json(solved.figures(solution, decision, shown, agent, grade))
    else:
        print(solved.summary(solution, None if load or stopped else target), end="\n\n")
        if shown is not None:
            print(decision.listed(shown))
        elif out is None:
            print_chart(decision.chart, decision.caption)
        else:
            print(f"{decision.caption}\n{bars(decision.chart.overall)}")
        if agent is not None and grade is not None:
            print(f"\n{solved.grade_text(solution, agent, grade)}")
        for path in filter(None, (save, out)):
            print(f"Saved {path}")
    if stopped:
        raise stopped
