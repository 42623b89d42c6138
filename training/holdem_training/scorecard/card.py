"""Scorecard, and `evaluate`, which works one out."""

import importlib.metadata
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from holdem_agents.loading import as_agent
from holdem_arena.duplicate import Progress
from holdem_arena.parts import Journal
from holdem_arena.players.seating import NetworkLike
from holdem_env import TableConfig
from holdem_env.files import PathLike, make_writable_folder, write_atomically
from holdem_env.game.protocols import AgentLike
from holdem_env.table.config import TableLike
from holdem_env.table.naming import table_name
from holdem_training.scorecard.measures import VERSION, measures
from holdem_training.scorecard.report import Figures, page

JSON_FILE, PAGE_FILE, PARTS_FOLDER = "scorecard.json", "scorecard.html", "parts"
_NAMED_AS = {"win_rates": "opponent", "exploitability": "method", "blunders": "kind"}


@dataclass(frozen=True)
class Scorecard:
    """What `evaluate` returns. Cards compare if they have the same `version`, `table` and `quick`.

    Each `ci95` is half a 95% interval.

    Attributes:
        version: That of the scorecard: its measures, seeds and effort.
        release: That of this package, with which the opponent `search` may change.
        agent, table: Their names.
        quick: Whether it was made with less effort.
        win_rates: For each `opponent` in all the other seats: `bb_per_100`, `ci95` and `hands`.
        exploitability: For each `method`, the largest first: `mbb_per_hand`, `ci95` and `hands`.
            All but "exact", which plays no hands, are lower bounds.
        blunders: For each `kind`: the `rate` from 0 to 1, `ci95` and the `spots` asked about.
        style: The rates of a `PlayerResult`, such as `vpip`, in the match against `tag`.
        left_out: Why, for each measure that does not apply.
        warnings: Those of its matches: signs of a memory that the agent did not declare.
    """

    version: int
    release: str
    agent: str
    table: str
    quick: bool
    win_rates: list[Figures]
    exploitability: list[Figures]
    blunders: list[Figures]
    style: dict[str, float | None]
    left_out: dict[str, str]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """As plain values: what `holdem evaluate --json` prints."""
        return asdict(self)


def _card(
    name: str, table: TableConfig, quick: bool, rows: Figures, left_out: Figures
) -> Scorecard:
    styles = {row["opponent"]: row.pop("style") for row in rows["win_rates"]}
    warnings = [text for row in rows["win_rates"] for text in row.pop("warnings")]
    rows["exploitability"].sort(key=lambda row: -row["mbb_per_hand"])
    return Scorecard(
        VERSION,
        importlib.metadata.version("holdem-env"),
        name,
        table_name(table),
        quick,
        **rows,
        style=styles["tag"],
        left_out=left_out,
        warnings=list(dict.fromkeys(warnings)),
    )


def evaluate(
    agent: AgentLike,
    table: TableLike = "acpc-no-limit",
    *,
    quick: bool = False,
    out: PathLike | None = None,
    network: NetworkLike | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Measures an agent in every way that applies, with fixed seeds and a fixed effort.

        card = evaluate("runs/mine", "no-limit", quick=True)
        print(card.exploitability[0])

    For a network that takes about ten minutes on two cores, or one if `quick`.

    Args:
        agent: Any agent, or what `load_agent` takes, with any `network`.
        table: A preset's name, a table file or a TableConfig.
        out: A folder for scorecard.json and scorecard.html. If the agent is given by name, each
            finished measure is kept there too, and the same call resumes.
        progress: Called with how much is done, and of how much.
    """
    config, quick = TableConfig.load(table), bool(quick)
    player, named = as_agent(agent, config, network), isinstance(agent, str | os.PathLike)
    journal = None
    if out is not None:
        make_writable_folder(out)
        if named and isinstance(network, str | None):
            settings = "scorecard", VERSION, quick
            journal = Journal(Path(out, PARTS_FOLDER), (agent, network), config, settings)

    planned = measures(player, config, quick)
    left_out = {each.name: each.obstacle for each in planned if each.obstacle}
    wanted = [each for each in planned if not each.obstacle]
    rows: Figures = {group: [] for group in _NAMED_AS}
    done, total = 0.0, sum(each.weight for each in wanted)
    for measure in wanted:

        def report(
            part: float, whole: float, done: float = done, weight: float = measure.weight
        ) -> None:
            if progress:
                progress(done + weight * part / whole, total)

        if (figures := (journal.saved if journal else {}).get(json.dumps(measure.name))) is None:
            figures = measure.work(report)
            if journal:
                journal.add(measure.name, figures)
        rows[measure.group].append({_NAMED_AS[measure.group]: measure.name} | figures)
        report(1, 1)
        done += measure.weight

    card = _card(str(agent) if named else type(agent).__name__, config, quick, rows, left_out)
    if out is not None:
        write_atomically(Path(out, JSON_FILE), json.dumps(card.to_dict(), indent=2) + "\n")
        write_atomically(Path(out, PAGE_FILE), page(card.to_dict()))
    return card
