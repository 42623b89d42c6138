"""A real Ray cluster of two nodes on loopback. Import the `ray_cluster` fixture to use it."""

import contextlib
import os
import tempfile
from unittest import mock

import pytest

from holdem_arena.workers.cluster import LONGEST_FOLDER, LOOPBACK, loopback_only


@contextlib.contextmanager
def own_ray_folder():
    """Gives Ray an empty folder, so that it neither needs nor changes the files of other runs."""
    fits = len(os.fsencode(tempfile.gettempdir())) + len("/12345678") <= LONGEST_FOLDER
    with (
        tempfile.TemporaryDirectory(
            prefix="", dir=None if fits else "/tmp", ignore_cleanup_errors=True
        ) as folder,
        mock.patch.dict(os.environ, RAY_TMPDIR=folder),
    ):
        yield


@contextlib.contextmanager
def two_nodes():
    """Yields a `ray.cluster_utils.Cluster`: a head and a second node, with one core each.

    Pass its `address` to `--ray`. `remove_node(*cluster.worker_nodes, allow_graceful=False)`
    kills the second node.
    """
    pytest.importorskip("ray")
    with loopback_only(), own_ray_folder():
        from ray.cluster_utils import Cluster

        cluster = Cluster(enable_token_auth=False)
        notice_deaths_soon = {
            "health_check_initial_delay_ms": 0,
            "health_check_period_ms": 1000,
            "health_check_failure_threshold": 5,
        }
        try:
            cluster.add_node(
                node_ip_address=LOOPBACK,
                include_dashboard=False,
                include_log_monitor=False,
                no_monitor=True,
                _system_config=notice_deaths_soon,
            )
            cluster.add_node(node_ip_address=LOOPBACK)
            cluster.wait_for_nodes()
            yield cluster
        finally:
            cluster.shutdown()


@pytest.fixture
def ray_cluster():
    with two_nodes() as cluster:
        yield cluster
