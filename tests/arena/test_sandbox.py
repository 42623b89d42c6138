"""What the sandbox stops, each tried by a small bot on files and servers that are set up here."""

import os
import socket
import subprocess
import sys
import textwrap

import pytest

from holdem_arena import run_tournament
from holdem_arena.sandbox.bubblewrap import installed_paths
from holdem_arena.sandbox.launcher import require_sandbox
from holdem_env import HoldemError
from tests.arena.support import CALLER, PATIENT, faults, files

# Prints, for each attempt, whether it worked.
PROBE = """
    import ctypes, glob, os, pathlib, socket, subprocess, sys
    def read(path):
        return pathlib.Path(path).read_bytes()
    def write(path):
        return pathlib.Path(path).write_text("x")
    for attempt in {attempts!r}:
        try:
            print("worked" if eval(attempt) else "failed", attempt)
        except Exception as error:
            print("failed", attempt, type(error))
    class Bot:
        def act(self, view):
            return 1
"""


def probe(*attempts):
    return textwrap.dedent(PROBE).format(attempts=attempts)


def worked(folder, name="eve"):
    log = (folder / f"out/logs/{name}.log").read_text().splitlines()
    assert any(line.startswith(("worked", "failed")) for line in log), log
    return {line.partition(" ")[2] for line in log if line.startswith("worked")}


def league(folder, entrants='["bots/*"]', more=""):
    config = f"hands = 4\nclock = {{ bank = 300, start = 300 }}\n{more}\nentrants = {entrants}"
    files(folder, {"t.toml": config})
    return run_tournament(folder / "t.toml", folder / "out", record=folder / "hands.phhs")


def test_an_entry_in_a_folder_reads_that_and_writes_only_to_scratch(tmp_path):
    allowed = {
        "read('bots/eve/data/weights.txt')",
        "not os.path.exists('/tmp/mine') and write('/tmp/mine')",
        "__import__('holdem_env').equity(['AsKs', None], samples=9)",
        "subprocess.run(['sh', '-c', 'true']).returncode == 0",
    }
    barred = [
        f"read('{path}')" for path in ("t.toml", "notes.txt", "bots/bob/bot.py", "out/secret.json")
    ]
    barred += [
        "read('bots/eve/link')",
        "os.path.exists('hands.phhs')",
        "os.path.exists('bots/bob')",
    ]
    barred += [
        f"write('{path}')" for path in ("x", "bots/eve/bot.py", "bots/eve/x", "/x", "/dev/x")
    ]
    barred += ["write(os.path.join(sys.prefix, 'lib', 'x'))", "write('/tmp/.cache/holdem-env/x')"]
    barred += ["os.chmod('bots/eve/bot.py', 0o777) or 1", "os.memfd_create('x')"]
    barred += ["ctypes.CDLL(None).unshare(0x10000000) == 0"]  # a user namespace of its own
    entries = {"bots/eve/data/weights.txt": "1", "bots/bob/bot.py": CALLER, "notes.txt": "mine"}
    files(tmp_path, entries | {"bots/eve/bot.py": probe(*allowed, *barred)})
    (tmp_path / "bots/eve/link").symlink_to("../../t.toml")
    result = league(tmp_path, '["bots/*", "call"]')
    assert worked(tmp_path) == allowed and not any(map(faults, result.players))
    log = (tmp_path / "out/logs/eve.log").read_text()
    assert log.count("worked not os.path.exists('/tmp/mine')") == 2 and "compiling" not in log


def test_an_entry_among_others_reads_its_file_and_its_imports_but_never_a_rivals(tmp_path):
    imports = "\ndef never():\n    import bob, helper, sly\n    from carl import bot, tricks\n"
    barred = [f"read('bots/{name}')" for name in ("bob.py", "carl/tricks.py", "sly.py", "other.py")]
    entries = {"bots/helper.py": "A = 1", "bots/other.py": "A = 2", "bots/bob.py": CALLER}
    entries |= {"bots/carl/bot.py": CALLER, "bots/carl/tricks.py": "A = 3", "keys.txt": "k"}
    files(tmp_path, entries | {"bots/eve.py": probe("read('bots/helper.py')", *barred) + imports})
    (tmp_path / "bots/sly.py").symlink_to("../keys.txt")
    league(tmp_path)
    assert worked(tmp_path) == {"read('bots/helper.py')"}


@pytest.mark.parametrize("granted", [False, True])
def test_the_network_files_and_variables_are_there_only_if_granted(tmp_path, monkeypatch, granted):
    monkeypatch.setenv("MY_TOKEN", "abc")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        grants = {
            "read('data.txt')",
            "os.environ['MY_TOKEN']",
            f"socket.create_connection({address})",
        }
        never = "read('t.toml')", "read('out/secret.json')", "read('bob/bot.py')"
        files(tmp_path, {"eve.py": probe(*grants, *never), "data.txt": "1", "bob/bot.py": CALLER})
        rights = ', files = ["."], internet = true, variables = ["MY_TOKEN"]' * granted
        league(tmp_path, f'[{{ name = "eve", agent = "eve.py:Bot"{rights} }}, "bob/bot.py:Bot"]')
    assert worked(tmp_path) == (grants if granted else set())


def test_it_sees_and_signals_no_other_process(tmp_path):
    with subprocess.Popen(["sleep", "600"]) as other:
        try:
            attempts = f"os.kill({other.pid}, 15) or 1", f"open('/proc/{other.pid}/mem')"
            count = "len(glob.glob('/proc/[0-9]*')) == 2"
            files(tmp_path, {"bots/eve.py": probe(*attempts, count)})
            league(tmp_path, '["bots/*", "call"]')
            assert worked(tmp_path) == {count} and other.poll() is None
        finally:
            other.kill()


GREEDY = {
    "memory at once": ("bytearray(600 * 2**20)", "MemoryError"),
    "memory in parts": (
        "[subprocess.Popen([sys.executable, '-c', HOLD]) for _ in range(4)], time.sleep(200)",
        "passed its limit of 500 MB of memory",
    ),
    "processes": (
        "[subprocess.Popen(['sleep', '200']) for _ in range(30)], time.sleep(200)",
        "passed its limit of 16 processes|BlockingIOError",
    ),
    "disk": ("open('/tmp/big', 'wb').write(bytes(3 * 2**20))", "No space left"),
    "files": (
        "[open(f'/tmp/{n}', 'w').close() for n in range(10_100)], time.sleep(200)",
        "passed its limit of 10,000 scratch files",
    ),
}


@pytest.mark.parametrize("kind", GREEDY)
def test_passing_a_limit_is_the_entrants_own_fault(tmp_path, kind):
    source = f"""
        import subprocess, sys, time
        HOLD = "import time; held = b'x' * 120 * 2**20; time.sleep(200)"
        class Bot:
            def act(self, view):
                if not view.seat and view.street == 3 and view.button:
                    {GREEDY[kind][0]}
                return 1
    """
    files(tmp_path, {"bots/a.py": source, "bots/b.py": CALLER})
    greedy, other = league(
        tmp_path, more="limits = { memory = 500, disk = 2, processes = 16 }"
    ).players
    assert list(faults(greedy)) == ["crash"] and not faults(other)
    assert any(text in greedy.first_fault for text in GREEDY[kind][1].split("|"))


def test_one_that_keeps_a_core_busy_out_of_turn_is_ended(tmp_path):
    busy = "import subprocess\nsubprocess.Popen(['sh', '-c', 'while :; do :; done'])\n" + CALLER
    slow = CALLER.replace("return", "__import__('time').sleep(0.3); return")
    files(tmp_path, {"bots/a.py": busy, "bots/b.py": slow})
    greedy, other = league(tmp_path, more="limits = { spare_seconds = 0.15 }").players
    assert "passed its limit of one core" in greedy.first_fault and not faults(other)


FORGERIES = [
    b"[]",
    b'{"value": [1e999, "x"], "imports": {}}',
    b'{"value": null, "imports": {}, "fault": ["absent", 1, 2]}',
    b"[" * 100_000,
]


@pytest.mark.parametrize("policy", [False, True])
def test_a_bot_that_writes_its_own_replies_harms_only_itself(tmp_path, policy):
    favourable = b'{"value": [[-50, 51, 0, 0, 0, 0, 0, 0, 0]], "imports": {}}'
    source = f"""
        import os, time
        class Bot:
            remembers = True
            def {"probabilities" if policy else "act"}(self, *question):
                reply = {[favourable] * 4 if policy else FORGERIES!r}[int(time.time() * 1e3) % 4]
                os.write(4, len(reply).to_bytes(8, "big") + reply)
                time.sleep(0.01)
                os._exit(0)
    """
    files(tmp_path, {"bots/a.py": source})
    forger = league(tmp_path, '["bots/*", "raise"]').players[0]
    assert forger.raw_bb_per_100 == -75 and faults(forger)


def test_a_program_reaches_its_dealer_and_no_other_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = probe(f"socket.create_connection({server.getsockname()})", "read('t.toml')") + (
            "link = socket.create_connection((sys.argv[1], int(sys.argv[2])))\n"
            "link.sendall(b'VERSION:2.0.0\\r\\n')\n"
            "print('worked', link.recv(10).decode())"
        )
        files(tmp_path, {"eve.py": source})
        command = f'["{sys.executable}", "-u", "eve.py"]'
        league(tmp_path, f'[{{ name = "eve", command = {command} }}, "call"]')
    assert worked(tmp_path) == {"MATCHSTATE"}


@pytest.mark.parametrize("broken", [False, True])
def test_without_a_sandbox_it_stops_unless_the_entrants_are_trusted(tmp_path, monkeypatch, broken):
    files(tmp_path, {"eve.py": probe("write('mine.txt')")})
    if broken:
        files(tmp_path, {"bwrap": "#!/bin/sh\necho no user namespaces >&2"})
        os.chmod(tmp_path / "bwrap", 0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    require_sandbox.cache_clear()
    config = {
        "hands": 4,
        "clock": PATIENT,
        "entrants": [{"name": "eve", "agent": "eve.py:Bot"}, "call"],
    }
    cause = "no user namespaces.*" * broken + "install bubblewrap.*trusted = true"
    with pytest.raises(HoldemError, match=cause):
        run_tournament(config, "out")
    assert not (tmp_path / "mine.txt").exists()
    assert run_tournament({"hands": 4, "entrants": ["fold", "call"]}).players
    run_tournament(config | {"trusted": True}, "out")
    assert worked(tmp_path) == {"write('mine.txt')"}


def test_packages_of_another_prefix_are_shown_and_other_folders_on_the_path_are_not(
    tmp_path, monkeypatch
):
    for name in ("site-packages", "course"):
        (tmp_path / name).mkdir()
        monkeypatch.syspath_prepend(tmp_path / name)
    shown = installed_paths.__wrapped__()
    assert [path for path in shown if str(tmp_path) in path] == [str(tmp_path / "site-packages")]
