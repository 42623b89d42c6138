"""A solve keeps within the memory that its machine, container and `ulimit` leave it."""

import psutil
import pytest

from holdem_env import HoldemError
from holdem_solver import memory, solve
from tests.solver.support import TOY


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        ("0::/job/step", "job", ("memory.max", "memory.current", "inactive_file")),
        (
            "4:memory:/docker/unseen",
            "memory",
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
        ),
    ],
)
def test_a_containers_limit_counts_less_what_it_holds(line, folder, files, tmp_path, monkeypatch):
    (tmp_path / "own").write_text(f"9:name=systemd:/\n{line}\n")
    (tmp_path / folder / "step").mkdir(parents=True)
    (tmp_path / folder / "step" / files[0]).write_text("max\n")
    (tmp_path / folder / files[0]).write_text("9000000\n")
    (tmp_path / folder / files[1]).write_text("7000000\n")
    (tmp_path / folder / "memory.stat").write_text(f"anon 5\n{files[2]} 1000000\n")
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    assert memory.free_bytes() == 3_000_000


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="no such limit here")
def test_a_limit_on_the_address_space_counts_less_what_is_mapped():
    process = psutil.Process()
    usual = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 300_000_000, usual[1]))
    try:
        assert memory.free_bytes() == pytest.approx(300_000_000, rel=0.1)
    finally:
        process.rlimit(psutil.RLIMIT_AS, usual)


def test_memory_that_the_system_refuses_is_explained(monkeypatch):
    def refuse(*_):
        raise MemoryError

    solve(TOY, [])
    monkeypatch.setattr("holdem_solver.cfr.solver.floats", refuse)
    with pytest.raises(HoldemError, match=r"the system refused that.*To make it smaller"):
        solve(TOY)
