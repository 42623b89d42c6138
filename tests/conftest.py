import contextlib
import random
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def seeded_entropy(request, monkeypatch):
    """Gives a test the same tournament secrets, and the same draws for `seed=None`, in every run.

    `secrets` reads the system's entropy through this function, and numpy seeds from `secrets`.
    """
    monkeypatch.setattr(random, "_urandom", random.Random(request.node.nodeid).randbytes)


class WorkersInThisProcess(contextlib.AbstractContextManager):
    def __init__(self, size=None):
        self.size = size

    def __exit__(self, *exception):
        return None

    def map(self, function, arguments):
        return enumerate(map(function, arguments))


@pytest.fixture(autouse=True)
def tournaments_in_this_process(request, monkeypatch):
    """Spares each tournament the start of its workers, unless the test is marked `real_workers`."""
    run = sys.modules.get("holdem_arena.tournament.run")
    if run and not request.node.get_closest_marker("real_workers"):
        monkeypatch.setattr(run, "LocalWorkers", WorkersInThisProcess)
