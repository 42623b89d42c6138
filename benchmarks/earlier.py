"""Times this tree beside an earlier commit: python benchmarks/earlier.py COMMIT [MEASURE ...]

The two take turns, each in a process of its own. Needs git, two cores and an idle machine.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 3
HERE = Path(__file__).resolve().parent


def features() -> float:
    """Decisions a second with version 2 of the features, heads-up on a trained agent's actions."""
    import peers

    play = peers.replayed(2, with_features=True)
    return statistics.median(count / seconds for count, seconds in map(play, [0.3] * 7))


def training() -> float:
    """The default trainer's decisions a second, from its fifth iteration to its forty-fifth."""
    from holdem_training import TrainState, train

    marks = []

    def note(state: TrainState) -> None:
        marks.append((state.decisions, state.seconds))
        if len(marks) == 45:
            state.stop()

    with tempfile.TemporaryDirectory() as folder:
        train(table="acpc-no-limit", out=Path(folder, "run"), evaluations=0, callback=note)
    return (marks[-1][0] - marks[4][0]) / (marks[-1][1] - marks[4][1])


def solver() -> float:
    """Solves a second, of a turn with all holdings, to 0.5% of the pot on one thread."""
    from solver import TABLE, TO_TURN, Spot, timed

    return 1 / timed(Spot(TABLE, TO_TURN, "KsTh7s4d"), [1, "max"], 0.5)["seconds"]


def rate(tree: Path, measure: str) -> float:
    """What the measure gives with that tree's packages."""
    path = os.pathsep.join(str(each) for each in (HERE, tree, tree / "agents", tree / "training"))
    command = [sys.executable, "-P", "-c", f"import earlier; print(earlier.{measure}())"]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.check_output(["git", "archive", sys.argv[1]], cwd=HERE.parent)
        subprocess.run(["tar", "-xC", name], input=archive, check=True)
        for measure in sys.argv[2:] or ("features", "training", "solver"):
            turns = [(rate(Path(name), measure), rate(HERE.parent, measure)) for _ in range(ROUNDS)]
            then, now = map(statistics.median, zip(*turns, strict=True))
            print(
                json.dumps({measure: {"then": then, "now": now, "ratio": now / then}}), flush=True
            )
