"""Local workers and Ray give the same standings, and lose nothing when a worker is killed."""

import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from holdem_arena.tournament.run import run_tournament
from holdem_arena.workers.cluster import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_env import HoldemError
from tests.arena.support import is_running, wait_for, write
from tests.command import holdem, in_new_python
from tests.ray_cluster import ray_cluster  # noqa: F401

pytestmark = pytest.mark.real_workers

# While the file "hold" exists, it names the worker that started it, and waits.
BOT = """
    import os, pathlib, time
    class Bot:
        def act(self, view):
            while os.path.exists("hold"):
                pathlib.Path(f"{os.getppid()}.worker").touch()
                time.sleep(0.05)
            return 1 if view.hole_cards[0] > "8" or not view.legal.can_fold else 0
"""
CONFIG = """
    trusted = true
    secret = "the same in each run"
    hands = 100
    clock = { bank = 200 }
    entrants = ["bot.py:Bot", "random", "equity"]
"""


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    """The config, and its result when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("workers")
    write(folder / "bot.py", BOT)
    config = write(folder / "t.toml", CONFIG)
    return config, run_tournament(config, workers=1)


def run_with_sabotage(config, sabotage, **options):
    """Calls `sabotage(workers)` while both of the bot's matches are under way."""
    folder = config.parent
    for file in folder.glob("*.worker"):
        file.unlink()
    (folder / "hold").touch()

    def strike():
        try:
            wait_for(lambda: len(list(folder.glob("*.worker"))) >= 2)
            sabotage([int(file.stem) for file in folder.glob("*.worker")])
        finally:
            (folder / "hold").unlink()

    with ThreadPoolExecutor(1) as thread:
        struck = thread.submit(strike)
        result = run_tournament(config, **options)
        struck.result()
    return result


def test_a_killed_local_worker_loses_no_result(calm):
    config, expected = calm

    def kill_one(workers):
        os.kill(workers[0], signal.SIGKILL)

    assert run_with_sabotage(config, kill_one, workers=2) == expected


def parent_of(pid):
    return int(subprocess.check_output(["ps", "-o", "ppid=", "-p", str(pid)]))


def raylet_of(node):
    return node.all_processes["raylet"][0].process.pid


def test_ray_gives_the_same_standings_though_a_worker_and_a_node_are_killed(calm, ray_cluster):  # noqa: F811
    config, expected = calm
    (second,) = ray_cluster.worker_nodes

    def kill_both(workers):
        by_raylet = {parent_of(pid): pid for pid in workers}
        assert set(by_raylet) == {raylet_of(ray_cluster.head_node), raylet_of(second)}
        os.kill(by_raylet[raylet_of(ray_cluster.head_node)], signal.SIGKILL)
        ray_cluster.remove_node(second, allow_graceful=False)

    assert run_with_sabotage(config, kill_both, ray=ray_cluster.address) == expected


@pytest.mark.slow
def test_the_command_starts_a_local_cluster(tmp_path):
    pytest.importorskip("ray")
    config = write(tmp_path / "t.toml", 'hands = 100\nentrants = ["random", "equity"]')
    done = holdem("tournament", config, "--ray", "local", "--json", cwd=tmp_path)
    assert json.loads(done.stdout) == run_tournament(config).to_dict()


def test_a_local_cluster_stays_on_loopback_and_runs_no_api_server(tmp_path, monkeypatch):
    ray = pytest.importorskip("ray")
    # Too long for the paths of Ray's sockets, as the usual temporary folder is on macOS.
    (folder := tmp_path / ("long" * 10)).mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", None)

    def refuse(message):
        raise HoldemError(message)

    with RayWorkers("local") as workers:
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        assert "dashboard" not in ray._private.worker._global_node.all_processes
        assert list(workers.map(os.getenv, ["RAY_USAGE_STATS_ENABLED"])) == [(0, "0")]
        assert sorted(workers.map(abs, range(0, -9, -1))) == [(n, n) for n in range(9)]
        with pytest.raises(HoldemError, match=r"^plain$"):
            list(workers.map(refuse, ["plain"]))
    assert not ray.is_initialized()


def test_a_wrong_address_or_a_missing_ray_is_said_at_once(monkeypatch):
    pytest.importorskip("ray")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        silent = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, message in [(silent, "no Ray cluster answers"), ("nonsense", "HOST:PORT")]:
            with pytest.raises(HoldemError, match=message), RayWorkers(address):
                pass
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(HoldemError, match="pip install"), RayWorkers("local"):
        pass


def test_an_error_in_a_local_task_arrives_with_its_traceback():
    with LocalWorkers(1) as workers, pytest.raises(FileNotFoundError) as raised:
        list(workers.map(Path.read_text, [Path("no such file")]))
    assert "in read_text" in str(raised.value.__cause__)


def test_a_task_that_kills_every_worker_is_given_up(monkeypatch):
    monkeypatch.setattr("holdem_arena.workers.local.RETRIES", 1)
    with LocalWorkers(1) as workers, pytest.raises(HoldemError, match="died 2 times"):
        list(workers.map(os._exit, [1]))


def work_and_stay(_):
    """Returns a result and the worker that found it, which is left running."""
    work_and_stay.workers = LocalWorkers(1).__enter__()
    [(_, found)] = work_and_stay.workers.map(lambda n: (n + 1, os.getpid()), [1])
    return found


def sweep(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        [(result, worker)] = pool.map(work_and_stay, [None])
        assert result == 2 and is_running(worker)
    wait_for(lambda: not is_running(worker))


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_start_inside_a_pool_and_end_with_it(method):
    in_new_python(sweep, method)
