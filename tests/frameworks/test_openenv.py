"""The OpenEnv example, served on loopback and played through OpenEnv's own client."""

import socket
import subprocess
import sys

import pytest

from tests.arena.support import EXAMPLES, wait_for


@pytest.mark.frameworks
def test_two_rollouts_of_one_seed_get_the_same_cards_and_their_own_rewards():
    core = pytest.importorskip("openenv.core")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [sys.executable, EXAMPLES / "openenv_server.py", "--opponent", "raise"]
    with subprocess.Popen([*command, "--port", str(port)]) as server:
        try:
            wait_for(listening)
            clients = [core.GenericEnvClient(f"http://127.0.0.1:{port}").sync() for _ in range(2)]
            with clients[0] as first, clients[1] as second:
                prompt = first.reset(seed=3).observation["prompt"]
                assert prompt == second.reset(seed=3).observation["prompt"]
                assert "You may: fold; call 4" in prompt
                folded = first.step({"message": "Action: fold"})
                refused = second.step({"message": "Good question."})
        finally:
            server.kill()
    assert (folded.reward, folded.done, refused.reward, refused.done) == (-1, True, -2, True)
    assert refused.observation["prompt"].startswith("That was refused")
