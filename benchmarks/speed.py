"""Times this environment beside its peers: python benchmarks/speed.py [--chart FILE] [--quick]

Needs the `dev` and `peers` extras, Linux, and a machine that is doing nothing else.
"""

import argparse
import json
from typing import Any

import measures
import peers
from matplotlib.figure import Figure


def simulators(players: int) -> dict[str, peers.Player]:
    return {
        "Writing the bytes alone": peers.writing_alone(players),
        "TableBatch.step": peers.batch(players),
        "TableBatch, tokens": peers.batch(players, observation="tokens"),
        "TableBatch, with drawing actions": peers.batch(players, with_choice=True),
        "TableBatch, a trained agent's actions": peers.replayed(players),
        "TableBatch, those and features": peers.replayed(players, with_features=True),
        "env()": peers.aec(players),
        "pokers (no observations)": peers.pokers(players),
        "OpenSpiel": peers.open_spiel(players),
        "PettingZoo limit": peers.pettingzoo(players, "texas_holdem-v4"),
        "PettingZoo no-limit": peers.pettingzoo(players),
        "PokerKit (no observations)": peers.pokerkit(players),
    }


def measure(quick: bool) -> dict[str, Any]:
    pace = (1, 0.1) if quick else (7, 0.3)
    sizes = {f"{tables:,} tables": peers.batch(2, tables) for tables in (1000, 10_000, 100_000)}
    sizes |= {f"{tables:,} tables, six": peers.batch(6, tables) for tables in (1000, 100_000)}
    threads = {f"{count} threads": peers.batch(2, 65_536, count) for count in (1, 2)}
    return {
        "heads-up": measures.race(simulators(2), *pace),
        "six-handed": measures.race(simulators(6), *pace),
        "batch size": measures.race(sizes, *pace),
        "threads": measures.race(threads, 2 * pace[0], pace[1]),
        "ranking": measures.race(measures.rankers(), *pace),
        "bytes a table": measures.bytes_a_table(),
        "memory growth in bytes": measures.memory_growth(10**6 if quick else 10**8),
        "start-up seconds": measures.start_up_seconds(),
        "share of SB3 rollouts": {
            f"{envs} envs": measures.sb3_share(envs) for envs in (8, 64, 256)
        },
    }


def draw(results: dict[str, Any], path: str) -> None:
    figure = Figure(figsize=(10, 3.8), dpi=110, layout="constrained")
    for axes, title in zip(
        figure.subplots(1, 2, sharey=True), ("heads-up", "six-handed"), strict=True
    ):
        rates = {name: rate for name, rate in results[title].items() if "bytes" not in name}
        colours = ["#1b7f5c" if name.startswith(("Table", "env")) else "#9aa3ab" for name in rates]
        bars = axes.barh(list(rates), list(rates.values()), color=colours, log=True)
        axes.bar_label(
            bars, [f"{float(f'{rate:.3g}'):,.0f}" for rate in rates.values()], padding=3, fontsize=9
        )
        axes.set(
            title=title.capitalize(),
            xlabel="Decisions a second, one core (log scale)",
            xlim=(1000, 2e8),
        )
        axes.spines[["top", "right"]].set_visible(False)
    axes.invert_yaxis()
    figure.savefig(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", help="where to save a PNG chart")
    parser.add_argument("--quick", action="store_true", help="a rough run")
    arguments = parser.parse_args()
    results = measure(arguments.quick)
    print(json.dumps(results, indent=2))
    if arguments.chart:
        draw(results, arguments.chart)
