from holdem_arena import RayWorkers
from holdem_training import TrainConfig, train
from tests.ray_cluster import ray_cluster  # noqa: F401
from tests.training.support import OWN_NETWORK, weights


def test_ray_gives_the_local_weights_though_a_node_is_killed(ray_cluster, tiny, tmp_path):  # noqa: F811
    (tmp_path / "net.py").write_text(OWN_NETWORK)
    network = f"{tmp_path}/net.py:Net"
    config = TrainConfig.load(tiny, decisions=3000, opponents=["equity", "pretrained-v1"])

    def kill_halfway(done, total):
        if done > 0.5 and ray_cluster.worker_nodes:
            ray_cluster.remove_node(*ray_cluster.worker_nodes, allow_graceful=False)

    with RayWorkers(ray_cluster.address):  # so that the second run finds its worker started
        for apart in (True, False):
            keys = {"network": network, "overrides": {"self_play.data_parallel": apart}}
            on_ray, local = tmp_path / f"ray-{apart}", tmp_path / f"local-{apart}"
            train(config, on_ray, ray=ray_cluster.address, progress=kill_halfway, **keys)
            train(config, local, **keys)
            assert not ray_cluster.worker_nodes
            assert weights(on_ray, network=network) == weights(local, network=network)
