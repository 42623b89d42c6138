"""Overlays training runs. Those that differ only in their seed are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from holdem_arena.players.seating import numbered_apart
from holdem_arena.reports.csv_text import csv_text
from holdem_arena.variance.estimates import mean_and_half
from holdem_env import HoldemError
from holdem_env.files import PathLike, write_atomically
from holdem_env.table.naming import table_name
from holdem_training.run.curves import Curve, picture
from holdem_training.run.evaluation import WinRate, curves_of, read_evaluations
from holdem_training.run.folder import RunFolder

MAX_RUNS = 200
_LONGEST_LABEL = 60
# These change what is recorded of a run, or only its luck, and not how it learns.
_INCIDENTAL = {"seed", "evaluations", "evaluation_hands", "kept_agents", "checkpoint_seconds"}


@dataclass(frozen=True)
class Group:
    """Runs with the same settings. Each row has `opponent`, `decisions`, `bb_per_100`, `ci95`,
    `seeds` and the `hands` of all seeds. With one seed, `ci95` is over its deals and not seeds.
    """

    label: str
    table: str
    runs: list[str]
    rows: list[WinRate]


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
    for key, value in config.model_dump(exclude=_INCIDENTAL).items():
        keys = value if isinstance(value, dict) else {"": value}
        settings |= {f"{key}.{inner}".rstrip("."): each for inner, each in keys.items()}
    return _Run(path, config.seed, table_name(config.table), settings, read_evaluations(path))


def _shown(value: Any) -> str:
    if isinstance(value, dict):  # an opponent, or else a level of blinds or a variant
        return Path(value["agent"]).name if "agent" in value else str(value)
    return f"[{', '.join(map(_shown, value))}]" if isinstance(value, tuple) else str(value)


def _label(runs: Sequence[_Run], differing: Sequence[str]) -> str:
    """What sets the group apart, or where that is too long to say, its first folder."""
    told = ", ".join(
        f"{key.rpartition('.')[2]} = {_shown(runs[0].settings[key])}" for key in differing
    )
    if 0 < len(told) <= _LONGEST_LABEL:
        return told
    return runs[0].path.resolve().name + (f" and {len(runs) - 1} more" if len(runs) > 1 else "")


def _mean_rows(runs: Sequence[_Run]) -> list[WinRate]:
    """At the points that every run covers. Runs timed by the clock are interpolated."""
    if len(runs) == 1:
        keys = ("opponent", "decisions", "bb_per_100", "ci95", "hands")
        return [{key: row[key] for key in keys} | {"seeds": 1} for row in runs[0].rows]
    by_run, rows = [curves_of(run.rows) for run in runs], []
    hands = sum(run.rows[-1]["hands"] for run in runs)
    for opponent in (name for name in by_run[0] if all(name in each for each in by_run)):
        curves = [each[opponent] for each in by_run]
        first = max(curve.decisions[0] for curve in curves)
        shortest = min((curve.decisions for curve in curves), key=lambda points: points[-1])
        for point in (point for point in shortest if point >= first):
            values = [np.interp(point, curve.decisions, curve.values) for curve in curves]
            mean, half = mean_and_half(np.array(values))
            found = {"bb_per_100": mean, "ci95": half, "hands": hands, "seeds": len(runs)}
            rows.append({"opponent": opponent, "decisions": point} | found)
    if not rows:
        raise HoldemError(
            f"{runs[0].path} and its other seeds were evaluated over no common range of decisions; "
            "bound runs by --decisions to compare them"
        )
    return rows


def compare_runs(paths: Sequence[PathLike]) -> list[Group]:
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
    first = groups[0][0].settings
    differing = [
        key for key in first if any(runs[0].settings[key] != first[key] for runs in groups)
    ]
    labels = numbered_apart([_label(runs, differing) for runs in groups])
    return [
        Group(label, runs[0].table, [str(run.path) for run in runs], _mean_rows(runs))
        for label, runs in zip(labels, groups, strict=True)
    ]


def write_comparison(groups: Sequence[Group], out: Path) -> tuple[Path, Path]:
    """Writes a picture and a CSV file, named as `out` is, and returns their paths."""
    stem = out.with_suffix("") if out.suffix.lower() in (".png", ".csv") else out
    panels: dict[str, dict[str, Curve]] = {}
    for group in groups:
        seeds = f"{len(group.runs)} seed{'s' * (len(group.runs) > 1)}"
        for opponent, curve in curves_of(group.rows).items():
            title = f"Against {Path(opponent).name}"
            panels.setdefault(title, {})[f"{group.label} ({seeds})"] = curve
    drawn = picture(
        "Means with 95% intervals over seeds, or over deals for one seed", "bb/100", panels
    )
    table = csv_text([{"group": group.label} | row for group in groups for row in group.rows])
    paths = Path(f"{stem}.png"), Path(f"{stem}.csv")
    for path, data in zip(paths, (drawn, table.encode()), strict=True):
        write_atomically(path, data)
    return paths
