"""No stray file, bad setting or file that is held open costs a run its work."""

import errno
import io
import os
import shutil
import threading

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from holdem_env import ConfigError, HoldemError
from holdem_training import train
from holdem_training.run import checks, runner, trainer
from holdem_training.run.evaluation import read_evaluations
from holdem_training.run.logs import RunLog
from tests.training.support import TINY, weights

ITERATION = 512  # decisions
EVALUATED = {"evaluations": 2, "evaluation_hands": 100}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "tiny.toml").write_text(TINY)
    train(folder / "tiny.toml", folder / "run", decisions=2 * ITERATION, checkpoint_seconds=0)
    return folder / "run"


@pytest.fixture
def run(finished, tmp_path):
    """A run of two iterations, with a checkpoint of each."""
    return shutil.copytree(finished, tmp_path / "run")


@pytest.fixture
def held(monkeypatch):
    """The endings of the files that another program holds open, as Windows treats them."""
    endings = set()

    def guard(owner, name, place):
        usual = getattr(owner, name)

        def guarded(*arguments, **keywords):
            reads = name == "open" and not {"a", "w"} & set("".join(arguments[1:2]))
            if not reads and any(ending in str(arguments[place]) for ending in endings):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            return usual(*arguments, **keywords)

        monkeypatch.setattr(owner, name, guarded)

    guard(os, "replace", 1)
    guard(os, "unlink", 0)
    guard(io, "open", 0)
    return endings


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def checkpoints(run):
    return sorted(path.stem for path in run.glob("checkpoints/*"))


def logged_iterations(run):
    events = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("train/entropy")
    return [event.step // ITERATION for event in events]


def iterations_to(decisions, run):
    states = []
    train(out=run, resume=True, decisions=decisions, callback=states.append)
    return [state.decisions // ITERATION for state in states]


def test_a_users_copies_of_checkpoints_are_neither_resumed_nor_removed(run, tiny):
    copies = ["000000002 copy", "20250101", "best", "keep"]
    for name in copies:
        shutil.copy(
            run / "checkpoints/000000001.safetensors", run / f"checkpoints/{name}.safetensors"
        )
    assert iterations_to(4 * ITERATION, run) == [3, 4]
    assert iterations_to(5 * ITERATION, run) == [5]
    assert checkpoints(run) == sorted(["000000004", "000000005", *copies])
    train(tiny, run, decisions=1, overwrite=True)
    assert checkpoints(run) == ["000000001", *copies]


def test_a_copy_that_is_named_like_a_later_checkpoint_is_refused(run):
    shutil.copy(
        run / "checkpoints/000000001.safetensors", run / "checkpoints/999999999.safetensors"
    )
    with pytest.raises(HoldemError, match="is a copy of 000000001"):
        train(out=run, resume=True)


def test_an_agent_without_checkpoints_is_not_trained_anew(run):
    shutil.rmtree(run / "checkpoints")
    before = contents(run)
    with pytest.raises(HoldemError, match=r"no checkpoint.*--init"):
        train(out=run, resume=True)
    assert contents(run) == before
    (run / "agent.safetensors").unlink()  # as after a kill during the first iteration
    assert iterations_to(ITERATION, run) == [1]


ELEVEN = {"table": {"num_players": 11}}
BAD_SETTINGS = [
    ({"evaluations": 1, "evaluation_hands": 20_000_000}, "evaluation_hands .* to 10,000,000"),
    (ELEVEN | {"self_play": {"shards": 1, "tables": 2**20, "steps": 8}}, "lower shards, tables"),
    (
        ELEVEN | {"algorithm": "maskable_ppo", "maskable_ppo": {"envs": 2**14, "n_steps": 512}},
        "GB of memory, and 8.0 GB is free",
    ),
    (
        {"algorithm": "maskable_ppo", "maskable_ppo": {"envs": 1}, "opponents": ["call", "fold"]},
        "need at least 2",
    ),
    ({"callback": "stop"}, "callback must be a function"),
]


@pytest.mark.parametrize(("settings", "message"), BAD_SETTINGS)
def test_bad_settings_are_refused_before_any_learning(run, tiny, monkeypatch, settings, message):
    monkeypatch.setattr(checks, "free_bytes", lambda: 8 * 10**9)
    monkeypatch.setattr(trainer, "starting_agent", lambda *_: pytest.fail("imitation began"))
    before = contents(run)
    for out in (run, run / "new"):
        with pytest.raises(ConfigError, match=message):
            train(tiny, out, overwrite=True, **settings)
    assert contents(run) == before and not (run / "new").exists()


@pytest.mark.parametrize("blocked", ["", "checkpoints", "agents"])
def test_so_is_a_folder_that_cannot_be_written(run, tiny, monkeypatch, blocked):
    monkeypatch.setattr(trainer, "starting_agent", lambda *_: pytest.fail("imitation began"))
    shutil.rmtree(run / blocked, ignore_errors=True)
    (run / blocked).touch()
    with pytest.raises(HoldemError, match="cannot write to"):
        train(tiny, run if blocked else run / "new", overwrite=True, kept_agents=1)


def test_a_run_that_began_with_too_many_evaluation_hands_can_be_corrected(run):
    config = run / "config.toml"
    config.write_text(config.read_text().replace("hands = 10000", "hands = 20000000"))
    assert train(out=run, resume=True).decisions == 2 * ITERATION  # it plays no evaluation
    with pytest.raises(ConfigError, match="evaluation_hands"):
        train(out=run, resume=True, evaluations=1)
    assert train(out=run, resume=True, **EVALUATED).win_rates[0]["hands"] == 100


class Broken:
    def act(self, view):
        raise RuntimeError("out of order")


def test_the_old_run_outlives_a_new_one_that_cannot_learn(run, tiny, monkeypatch):
    before = contents(run)
    with pytest.raises(HoldemError, match="out of order"):
        train(tiny, run, overwrite=True, opponents=Broken())
    with pytest.raises(HoldemError, match="diverged"):
        train(tiny, run, overwrite=True, overrides={"self_play.learning_rate": 1e30})
    monkeypatch.setattr(runner, "_MOST_ARRAY_BYTES", 1000)
    with pytest.raises(HoldemError, match="cannot be resumed"):
        train(tiny, run, overwrite=True)
    monkeypatch.setattr(trainer, "make_learner", lambda _: bytearray(2**62))
    with pytest.raises(HoldemError, match="out of memory"):
        train(tiny, run, overwrite=True)
    assert contents(run) == before


def test_a_run_of_no_decisions_replaces_the_old_one(run, tiny):
    train(tiny, run, decisions=0, seed=5, overwrite=True)
    assert checkpoints(run) == ["000000000"] and "seed = 5" in (run / "config.toml").read_text()


def test_files_that_are_held_open_for_a_while_miss_nothing(run, held, caplog):
    names = ["/evaluations.csv", "/learning_curve.png", "/agent.safetensors"]
    held.update([*names, "/000000001.safetensors"])

    def let_go(state):
        if state.decisions == 5 * ITERATION:
            held.clear()

    result = train(out=run, resume=True, decisions=6 * ITERATION, callback=let_go, **EVALUATED)
    assert [caplog.text.count(name) for name in names] == [1] * 3
    assert {row["decisions"] // ITERATION for row in read_evaluations(run)} == {3, 6}
    assert logged_iterations(run) == [1, 2, 3, 4, 5, 6]
    assert checkpoints(run) == ["000000005", "000000006"]
    assert weights(run) == [x for each in result.agent.module.parameters() for x in each.flatten()]


def test_events_that_cannot_be_written_cost_one_warning_and_no_traceback(
    run, held, caplog, monkeypatch
):
    monkeypatch.setattr(threading, "excepthook", (tracebacks := []).append)

    def hold_for_a_while(state):
        (held.add if state.decisions < 5 * ITERATION else held.discard)("/events.out")

    train(out=run, resume=True, decisions=6 * ITERATION, callback=hold_for_a_while)
    assert caplog.text.count("cannot write") == 1 and not tracebacks
    assert logged_iterations(run) == [1, 2, 3, 6]


def test_no_two_event_files_are_of_one_second_which_could_swap_their_order(tmp_path):
    for step in range(3):
        with RunLog(tmp_path, step * ITERATION) as log:
            log.add((step + 1) * ITERATION, "train", {"entropy": 1.0})
    seconds = {file.name.split(".")[3] for file in (tmp_path / "tensorboard").iterdir()}
    assert len(seconds) == 3 and logged_iterations(tmp_path) == [1, 2, 3]


def test_what_was_logged_after_the_last_checkpoint_is_logged_only_once(run):
    (run / "checkpoints/000000002.safetensors").unlink()
    assert iterations_to(3 * ITERATION, run) == [2, 3] and logged_iterations(run) == [1, 2, 3]


def test_resuming_writes_what_was_held_to_the_end(run, held):
    before = weights(run)
    held.update(["/evaluations.csv", "/agent.safetensors"])
    with pytest.raises(HoldemError, match="checkpoint is saved"):
        train(out=run, resume=True, decisions=3 * ITERATION, **EVALUATED)
    held.remove("/agent.safetensors")
    rates = train(out=run, resume=True).win_rates
    assert weights(run) != before and not (run / "evaluations.csv").exists()
    held.clear()
    assert iterations_to(3 * ITERATION, run) == []
    assert [row["bb_per_100"] for row in read_evaluations(run)] == pytest.approx(
        [row["bb_per_100"] for row in rates], abs=0.01
    )


def test_a_held_log_does_not_stop_overwrite_and_a_held_agent_stops_it_in_time(run, tiny, held):
    before = contents(run)
    held.add("/agent.safetensors")
    with pytest.raises(HoldemError, match="close any program"):
        train(tiny, run, decisions=1, overwrite=True)
    assert contents(run) == before
    held.clear()
    held.add("/events.out")
    assert train(tiny, run, decisions=1, overwrite=True).decisions == ITERATION
    assert checkpoints(run) == ["000000001"]


def test_a_network_that_turns_nan_is_named_as_the_cause(tiny, tmp_path):
    class Net(torch.nn.Linear):
        calls = 0

        def forward(self, inputs):
            Net.calls += 1
            return super().forward(inputs) * (float("nan") if Net.calls > 10 else 1)

    with pytest.raises(HoldemError, match="the network gave NaN"):
        train(tiny, tmp_path / "run", network=Net, threads=1)


def test_a_device_that_runs_out_of_memory_is_explained(tiny, tmp_path):
    def fill(state):
        raise torch.OutOfMemoryError("CUDA out of memory")

    with pytest.raises(HoldemError, match="use fewer tables or steps"):
        train(tiny, tmp_path / "run", callback=fill)
