"""Overlays training runs. Those that differ only in their seed are averaged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from holdem_agents.user_code import is_user_code
from holdem_arena.players.seating import numbered_apart
from holdem_arena.reports.csv_text import csv_text
from holdem_arena.variance.estimates import mean_and_half
from holdem_env import HoldemError
from holdem_env.files import PathLike, write_atomically
from holdem_env.table.naming import table_name
from holdem_training.run.curves import Curve, Panel, picture
from holdem_training.run.evaluation import (
    EXPLOITABILITY,
    WinRate,
    curves_of,
    exact_curve,
    read_evaluations,
)
from holdem_training.run.folder import RunFolder
from holdem_training.sections.one_file import OWN_SECTIONS

MAX_RUNS = 200
_LONGEST_LABEL = 60
_SAME_POINT = 0.02
# These change what is recorded of a run, or only its luck, and not how it learns.
_INCIDENTAL = {"seed", "evaluations", "evaluation_hands", "kept_agents", "checkpoint_seconds"}


@dataclass(frozen=True)
class Group:
    """Runs with the same settings.

    Each of the `rows` has `opponent`, `decisions` or `seconds`, `bb_per_100`, `ci95`, `seeds` and
    the `hands` of all seeds. With one seed, `ci95` is over its deals and not seeds. Those of the
    exact `exploitability` have `decisions` or `seconds`, `mbb_per_hand`, `ci95` and `seeds`.
    """

    label: str
    table: str
    runs: list[str]
    rows: list[WinRate]
    exploitability: list[dict[str, float]]


@dataclass(frozen=True)
class _Run:
    path: Path
    seed: int
    table: str
    settings: dict[str, Any]
    rows: list[WinRate]


def _read(path: Path) -> _Run:
    folder = RunFolder(path)
    if not folder.holds_run:
        raise HoldemError(f"{path} is not the folder of a training run")
    config, settings = folder.read_config(), dict[str, Any]()
    unused = {*OWN_SECTIONS, "settings"} - {config.section}
    for key, value in config.model_dump(exclude=_INCIDENTAL | unused).items():
        keys = value if isinstance(value, dict) else {"": value}
        key = config.algorithm if key == config.section else key
        settings |= {f"{key}.{inner}".rstrip("."): each for inner, each in keys.items()}
    return _Run(path, config.seed, table_name(config.table), settings, read_evaluations(path))


def _shown(value: Any) -> str:
    if isinstance(value, dict):  # an opponent, or else a level of blinds or a variant
        return Path(value["agent"]).name if "agent" in value else str(value)
    if is_user_code(value):
        return Path(value).name
    return f"[{', '.join(map(_shown, value))}]" if isinstance(value, tuple) else str(value)


def _label(runs: Sequence[_Run], differing: Sequence[str]) -> str:
    """What sets the group apart, or where that is too long to say, its first folder."""
    own = runs[0].settings
    told = ", ".join(
        f"{key.rpartition('.')[2]} = {_shown(own[key])}".removeprefix("algorithm = ")
        for key in differing
        if key in own
    )
    if 0 < len(told) <= _LONGEST_LABEL:
        return told
    return runs[0].path.resolve().name + (f" and {len(runs) - 1} more" if len(runs) > 1 else "")


def _mean_curve(curves: Sequence[Curve]) -> Iterator[tuple[float, float, float]]:
    """At the points that every run covers, between which a run's own are interpolated."""
    if len(curves) == 1:
        yield from zip(*curves[0], strict=True)
        return
    first = max(curve.points[0] for curve in curves)
    shortest = min((curve.points for curve in curves), key=lambda points: points[-1])
    # Runs that are timed by the clock reach each mark within a moment of each other.
    for point in (point for point in shortest if point >= first * (1 - _SAME_POINT)):
        values = [np.interp(point, curve.points, curve.values) for curve in curves]
        yield point, *mean_and_half(np.array(values))


def _mean_rows(runs: Sequence[_Run], by: str) -> list[WinRate]:
    by_run = [curves_of(run.rows, by) for run in runs]
    counts = {"hands": sum(run.rows[-1]["hands"] for run in runs), "seeds": len(runs)}
    rows = [
        {"opponent": opponent, by: point, "bb_per_100": mean, "ci95": half} | counts
        for opponent in by_run[0]
        if all(opponent in each for each in by_run)
        for point, mean, half in _mean_curve([each[opponent] for each in by_run])
    ]
    if not rows:
        raise HoldemError(
            f"{runs[0].path} and its other seeds were evaluated over no common range of {by}; "
            "bound runs by --decisions to compare them"
        )
    return rows


def _mean_exploitability(runs: Sequence[_Run], by: str) -> list[dict[str, float]]:
    curves = [curve for run in runs if (curve := exact_curve(run.rows, by))]
    return [
        {by: point, "mbb_per_hand": mean, "ci95": half, "seeds": len(runs)}
        for point, mean, half in (_mean_curve(curves) if len(curves) == len(runs) else ())
    ]


def compare_runs(paths: Sequence[PathLike], by: str = "decisions") -> list[Group]:
    """`by` is "decisions" or "seconds"."""
    if not 1 <= len(paths) <= MAX_RUNS:
        raise HoldemError(f"compare 1 to {MAX_RUNS} runs, not {len(paths)}")
    alike: dict[str, list[_Run]] = {}
    for run in map(_read, map(Path, paths)):
        group = alike.setdefault(repr(run.settings), [])
        if twin := next((other for other in group if other.seed == run.seed), None):
            raise HoldemError(
                f"{twin.path} and {run.path} have the same settings and seed, so they are one "
                "sample and not two; leave one out"
            )
        group.append(run)
    groups = list(alike.values())
    values: dict[str, set[str]] = {}
    for key, value in (each for runs in groups for each in runs[0].settings.items()):
        values.setdefault(key, set()).add(repr(value))
    differing = [key for key, found in values.items() if len(found) > 1]
    labels = numbered_apart([_label(runs, differing) for runs in groups])
    return [
        Group(
            label,
            runs[0].table,
            [str(run.path) for run in runs],
            _mean_rows(runs, by),
            _mean_exploitability(runs, by),
        )
        for label, runs in zip(labels, groups, strict=True)
    ]


def exploitability_curve(group: Group, by: str) -> Curve:
    """The group's exact exploitability, to draw."""
    keys = (by, "mbb_per_hand", "ci95")
    return Curve(*([row[key] for row in group.exploitability] for key in keys))


def write_comparison(
    groups: Sequence[Group], out: Path, by: str = "decisions"
) -> tuple[Path, Path]:
    """Writes a picture and a CSV file, named as `out` is, and returns their paths."""
    stem = out.with_suffix("") if out.suffix.lower() in (".png", ".csv") else out
    exact, against, rows = dict[str, Curve](), dict[str, dict[str, Curve]](), []
    any_exact = any(group.exploitability for group in groups)
    for group in groups:
        label = f"{group.label} ({len(group.runs)} seed{'s' * (len(group.runs) > 1)})"
        if group.exploitability:
            exact[label] = exploitability_curve(group, by)
        for opponent, curve in curves_of(group.rows, by).items():
            against.setdefault(f"Against {Path(opponent).name}", {})[label] = curve
        found = {row[by]: (row["mbb_per_hand"], row["ci95"]) for row in group.exploitability}
        names = ("exploitability", "exploitability_ci95")
        for row in group.rows:
            more = zip(names, found.get(row[by], ("", "")), strict=True)
            rows.append({"group": group.label} | row | dict(more if any_exact else ()))
    panels = [Panel(EXPLOITABILITY, "mbb a hand", exact, logarithmic=True)] if exact else []
    panels += [Panel(title, "bb/100", curves) for title, curves in against.items()]
    drawn = picture("Means with 95% intervals over seeds, or over deals for one seed", panels, by)
    paths = Path(f"{stem}.png"), Path(f"{stem}.csv")
    for path, data in zip(paths, (drawn, csv_text(rows).encode()), strict=True):
        write_atomically(path, data)
    return paths
