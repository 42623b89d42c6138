import pytest

from holdem_training import TrainConfig, train
from tests.ray_cluster import ray_cluster  # noqa: F401
from tests.training.support import OWN_NETWORK, TINY, weights


@pytest.mark.parametrize("apart", ["true", "false"])
def test_ray_gives_the_local_weights_though_a_node_is_killed(ray_cluster, tmp_path, apart):  # noqa: F811
    (tmp_path / "tiny.toml").write_text(f"{TINY}data_parallel = {apart}\n")
    (tmp_path / "net.py").write_text(OWN_NETWORK)
    config, network = (
        TrainConfig.load(
            tmp_path / "tiny.toml", decisions=10_000, opponents=["equity", "pretrained-v1"]
        ),
        f"{tmp_path}/net.py:Net",
    )

    def kill_halfway(done, total):
        if done > 0.5 and ray_cluster.worker_nodes:
            ray_cluster.remove_node(*ray_cluster.worker_nodes, allow_graceful=False)

    train(config, tmp_path / "ray", network=network, ray=ray_cluster.address, progress=kill_halfway)
    train(config, tmp_path / "local", network=network)
    assert not ray_cluster.worker_nodes
    assert weights(tmp_path / "ray", network=network) == weights(
        tmp_path / "local", network=network
    )
