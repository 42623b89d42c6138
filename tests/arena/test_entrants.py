"""Users' agents and outside programs: their own process, their time bank and their faults."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from holdem_arena.duplicate import play_deals
from holdem_arena.players.clock import TimeBank
from holdem_arena.players.faults import FaultError
from holdem_arena.players.guard import RESTARTS, GuardedPlayer, Link
from holdem_arena.players.player import certain
from holdem_arena.players.process import ProcessLink
from holdem_arena.players.seating import seat_agent
from holdem_arena.tournament.run import run_tournament
from holdem_arena.workers.launcher import Launcher
from holdem_arena.workers.process import Process
from holdem_env import Hand, TableConfig
from holdem_env.kernels import CALL
from tests.arena.support import PATIENT, faults, is_running, wait_for, write
from tests.command import HOLDEM, stop

TABLE = TableConfig.load("no-limit")
# Answers every turn of a heads-up hand with the action in its first argument.
ACPC_PROGRAM = """
    import socket, sys, time
    action, host, port = sys.argv[1:]
    while (connection := socket.socket()).connect_ex((host, int(port))):
        time.sleep(0.05)
    connection.sendall(b"VERSION:2.0.0\\r\\n")
    for line in connection.makefile():
        _, position, _, betting, cards = line.strip().split(":")
        street = betting.split("/")[-1]
        turns = sum(letter in "cr" for letter in street) + ("/" not in betting)
        if "f" in betting or "|/" not in cards + "/" and cards[0] != "|":
            print(cards, flush=True)
        elif turns % 2 == int(position) and action != "silence":
            connection.sendall(f"{line.strip()}:{action}\\r\\n".encode())
"""


def test_each_kind_of_fault_checks_or_folds_and_is_counted(tmp_path):
    source = """
        import os, sys
        from holdem_env import RaiseTo
        print("a greeting on import is no fault")
        class Bot:
            def act(self, view):
                print("nor is stderr", file=sys.stderr)
                return eval(open("order.txt").read()) or 1
    """
    link = ProcessLink(
        f"{write(tmp_path / 'bot.py', source)}:Bot", TABLE, Launcher(str(tmp_path), True), 300
    )
    heard = []
    player = GuardedPlayer("bot", link, bank := TimeBank(300), heard.append)
    facing_a_bet, free = Hand(TABLE, 0), Hand(TABLE, 0)
    free.check_or_call()

    def move(order, hand=facing_a_bet):
        write(tmp_path / "order.txt", order)
        bank._left = 0.1 if hand is free else 300  # only the endless loop is to run out of time
        chosen = player.choose(hand).moves.item()
        player.hand_over(hand, 0)
        return chosen

    player.start_afresh()
    try:
        assert (move("RaiseTo(7)"), move("2"), move("1")) == (7, 4, CALL)
        for order in ["1 / 0", "sys.exit()", "input()", "os._exit(1)"]:
            assert move(order) == 0
        for order in ["print('hm')", "os.write(1, b'hm') and 1"]:
            assert move(order) == CALL
        for order in ["RaiseTo(3)", "RaiseTo(4.5)", "99", "'call'"]:
            assert move(order) == 0
        assert move("any(iter(int, 1))", free) == CALL
        assert move("RaiseTo(200)") == 200
    finally:
        player.close()
    assert faults(player) == {"crash": 4, "illegal": 4, "timeout": 1}
    assert player.first_fault.startswith("crash: ZeroDivisionError")
    assert heard[0].summary == "raised ZeroDivisionError at <string>:1"
    assert [f.summary for f in heard if "'call'" in f.detail] == ["chose an illegal action"]


class FakeLink(Link):
    def __init__(self, thinks):
        super().__init__()
        self.thinks, self.starts, self.banks = thinks, 0, []

    def start(self):
        self.starts += 1

    def choose(self, hand, seconds):
        self.banks.append(seconds)
        self.now += min(self.thinks, seconds)
        if self.thinks > seconds:
            raise FaultError("timeout", "late", fatal=True)
        return certain(CALL)

    now = 0.0


def test_the_bank_drains_refills_and_in_the_end_leaves_a_slow_player_absent(monkeypatch):
    link = FakeLink(thinks=4)
    monkeypatch.setattr(time, "monotonic", lambda: link.now)
    player, hand = GuardedPlayer("slow", link, TimeBank(10, per_hand=1)), Hand(TABLE, 0)
    player.start_afresh()
    player.hand_over(hand, 0)
    for _ in range(10):
        player.choose(hand)
        player.hand_over(hand, 0)
    assert link.banks == [10, 7, 4, 1, 1, 1, 1]
    assert (link.starts, faults(player)) == (1 + RESTARTS, {"timeout": 4, "absent": 3})


def test_a_bank_that_each_call_refills_gives_the_same_time_for_every_answer(monkeypatch):
    link = FakeLink(thinks=4)
    monkeypatch.setattr(time, "monotonic", lambda: link.now)
    player = GuardedPlayer("steady", link, TimeBank(5, per_call=5))
    player.start_afresh()
    for _ in range(3):
        player.choose(Hand(TABLE, 0))
    assert (link.banks, faults(player)) == ([5, 5, 5], {})


@pytest.mark.parametrize("leaves", [False, True])
def test_ending_a_process_ends_what_it_started(leaves):
    script = "sleep 600 & echo $!" + ("" if leaves else "; wait")
    with Process(["sh", "-c", script], stdout=subprocess.PIPE) as process:
        started = int(process.stdout.readline())
        if leaves:
            process.wait()
        assert is_running(started)
        process.end()
    assert wait_for(lambda: not is_running(started))


def test_a_users_policy_gets_one_view_at_a_time_and_its_choices_are_corrected(tmp_path):
    source = """
        class Policy:
            raise_sizes = (0.5, "max")
            def probabilities(self, observations, action_masks):
                assert action_masks.shape == (1, 4)  # which also makes the spot check give up
                return action_masks / action_masks.sum(axis=1, keepdims=True)
    """
    spec = f"{write(tmp_path / 'policy.py', source)}:Policy"
    apart = GuardedPlayer("policy", ProcessLink(spec, TABLE, Launcher(), 300), TimeBank(300))
    opponent = seat_agent("call", TABLE, None)
    try:
        played = play_deals([apart, opponent], TABLE, 0, range(20))
    finally:
        apart.close()
    assert not faults(apart)
    assert 0.3 < played.counts[0, 0] / 40 < 1
    assert (played.raw != played.corrected).any()


def test_a_bot_sees_only_its_view_and_gets_a_new_process_for_the_other_seat(tmp_path):
    source = """
        import json, os
        class Spy:
            remembers = False
            def act(self, view):
                seen = {c for e in view.events for c in e.cards} | {*sum(view.shown, ())}
                assert seen == {*view.hole_cards, *view.board}
                return 1
            def hand_over(self, view):
                with open("seen.jsonl", "a") as file:
                    print(json.dumps([os.getpid(), view.board]), file=file)
    """
    write(tmp_path / "spy.py", source)
    config = write(
        tmp_path / "t.toml",
        'hands = 10\nentrants = ["spy:Spy", "call"]\nclock = { bank = 300, start = 300 }\n'
        "trusted = true",
    )
    assert not faults(run_tournament(config, tmp_path, workers=1).players[0])
    pids, boards = zip(*map(json.loads, (tmp_path / "seen.jsonl").open()), strict=True)
    assert boards[:5] == boards[5:]
    assert len(set(pids)) == 2 and len(set(pids[:5])) == 1 and os.getpid() not in pids
    assert not any(map(is_running, set(pids)))

    # An edit is noticed, and a bot that cannot even start does not stop the tournament.
    write(tmp_path / "spy.py", "raise RuntimeError('<i>boom</i>')")
    broken = run_tournament(config, tmp_path, workers=1).players[0]
    assert faults(broken)["crash"] == 2 and faults(broken)["absent"] >= 10
    assert "did not start: RuntimeError: <i>boom</i> (spy.py, line 1)" in broken.first_fault
    assert "&lt;i&gt;boom" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("trusted", ["true", "false"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_leaves_no_process_behind(tmp_path, ending, trusted):
    source = """
        import subprocess
        class Bot:
            def act(self, view):
                subprocess.Popen(["sleep", "600"])
                subprocess.run(["sleep", "600"])
    """
    write(tmp_path / "bot.py", source)
    write(tmp_path / "busy.sh", "sleep 600 & sleep 600; wait")
    config = f"""
        entrants = ["call", "bot.py:Bot", {{ command = ["sh", "busy.sh"] }}]
        clock = {{ bank = 600, start = 600 }}
        trusted = {trusted}
    """
    write(tmp_path / "t.toml", config)

    def all_asleep():
        with contextlib.suppress(psutil.Error):
            found = psutil.Process(process.pid).children(recursive=True)
            return found if [each.name() for each in found].count("sleep") == 4 else None

    with subprocess.Popen(
        [*HOLDEM, "tournament", "t.toml", "--workers", "2"],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            started = wait_for(all_asleep)
        finally:
            stop(process, ending)
    assert wait_for(lambda: not any(is_running(each.pid) for each in started), 120)


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return [sys.executable, write(tmp_path / "program.py", ACPC_PROGRAM).name]


def test_a_program_started_by_a_command_plays_duplicate_if_it_is_said_to_forget(program):
    entrant = {"command": [*program, "c"]}
    config = {"hands": 20, "entrants": [entrant, "raise"], "clock": PATIENT}
    assert run_tournament(config, workers=1).players[0].fresh_hands == 20
    config["entrants"][0] = entrant | {"remembers": False}
    player = run_tournament(config, workers=1).players[0]
    assert (player.bb_per_100, player.ci95, player.showdown, faults(player)) == (0, 0, 1, {})


@pytest.mark.parametrize(("action", "kind"), [("silence", "timeout"), ("r1", "illegal")])
def test_a_program_is_under_the_same_time_bank_and_rules(program, action, kind):
    entrants = [{"command": [*program, action]}, "raise"]
    clock = PATIENT | ({"bank": 0.5} if kind == "timeout" else {})
    config = {"hands": 4, "entrants": entrants, "clock": clock}
    player = run_tournament(config, workers=1).players[0]
    assert (player.raw_bb_per_100, faults(player)) == (-75, {kind: 4})


def test_a_program_on_a_port_plays_every_match_and_never_meets_a_deal_twice(program, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [*program, "c", "127.0.0.1", str(port)], stdout=subprocess.PIPE
    ) as client:
        try:
            entrants = [{"port": port}, "call", "raise"]
            result = run_tournament({"hands": 20, "entrants": entrants, "clock": PATIENT})
            shown = client.communicate(timeout=300)[0].split()
        finally:
            client.kill()
    assert (result.players[0].name, faults(result.players[0])) == (f"port {port}", {})
    assert len(set(shown)) == len(shown) == 40
