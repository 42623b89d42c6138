import contextlib
import math
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from holdem_agents import load_agent
from holdem_arena import play_match
from holdem_arena.acpc import AcpcBot, AcpcClient, AcpcDealer
from holdem_arena.acpc.connection import MAX_LINE_BYTES, Connection, Junk, seconds_until
from holdem_arena.acpc.program import find_program, split_command
from holdem_arena.players.clock import TimeBank
from holdem_env import Hand, HoldemError, IllegalAction, RaiseTo, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from tests.formats.support import GAMES, SHARED, needs_shared

TABLE = "acpc-no-limit"
FIRST = "MATCHSTATE:1:0::|KsKd"
CALLER = """
import socket, sys
link = socket.create_connection((sys.argv[1], int(sys.argv[2])))
link.sendall(b"VERSION:2.0.0\\r\\n")
for line in link.makefile():
    _, position, number, betting, _ = line.strip().split(":")
    if (position, betting) == ("1", ""):
        link.sendall(f"{line.strip()}:r{200 + int(number)}\\r\\n".encode())
"""


def deal():
    return Hand(TABLE, hole_cards=["AsAd", "KsKd"], board="2c7d9hJs3c")


def dial(port, greeting=b"VERSION:2.0.0\r\n"):
    link = socket.create_connection(("127.0.0.1", port), timeout=30)
    link.sendall(greeting)
    return link


@pytest.fixture
def seat():
    """A bot, and the program's end of its connection."""
    with AcpcBot(TABLE, port=0) as bot, dial(bot.listen()) as link:
        bot.start(30)
        bot.timeout = 30
        yield bot, link


def wire(game, direction, player):
    lines = (SHARED / f"acpc/{game}.wire").read_text().splitlines()
    return [line.split()[2] for line in lines if line.startswith(f"{direction} {player + 1} ")]


def recorded_hands(game):
    return [list(replay.hands())[-1] for replay in read_histories(SHARED / f"acpc/{game}.log")][:40]


@needs_shared
@pytest.mark.parametrize("game", GAMES)
def test_our_dealer_sends_what_the_competitions_dealer_sent(game):
    def program(player, port):
        answers, received = wire(game, "FROM", player), b""
        with dial(port) as link:
            for line in link.makefile("rb"):
                received += line
                if answers and answers[0].rpartition(":")[0] == line.decode().strip():
                    link.sendall(f"{answers.pop(0)}\r\n".encode())
        return received.decode()

    table = TableConfig.load(SHARED / f"acpc/{game}.game")
    bots = [AcpcBot(table, port=0) for _ in range(table.num_players)]
    with ThreadPoolExecutor(3) as pool, AcpcDealer(bots, table, bank=60) as dealer:
        programs = [pool.submit(program, player, bot.listen()) for player, bot in enumerate(bots)]
        dealer.start(30)
        for hand in recorded_hands(game):
            dealer.play_hand(Hand(table, 0, hole_cards=hand.hole_cards, board=hand.board))
    for player, received in enumerate(programs):
        assert received.result() == "".join(f"{line}\r\n" for line in wire(game, "TO", player))
    assert not any(player["faults"] for player in dealer.report()["players"])


@needs_shared
@pytest.mark.parametrize("game", GAMES)
def test_our_client_answers_as_the_recorded_clients_did(game):
    class Recorded:
        def act(self, view):
            done = [event for event in view.events if event.kind in kinds]
            events = [event for event in hands[len(client.payoffs)].events() if event.kind in kinds]
            event = events[len(done)]
            return RaiseTo(event.amount) if event.kind == "raise" else int(event.kind != "fold")

    kinds, hands = ("fold", "check", "call", "raise"), recorded_hands(game)
    count = int(game[-2])
    for player in range(count):
        client = AcpcClient(Recorded(), SHARED / f"acpc/{game}.game")
        answers = list(filter(None, map(client.respond, wire(game, "TO", player))))
        assert answers == wire(game, "FROM", player)
        assert client.payoffs == [h.payoffs[(player - n) % count] for n, h in enumerate(hands)]


@pytest.mark.parametrize(
    "table",
    [
        TableConfig(num_players=3, stacks=[2, 9, 30]),
        TableConfig(betting="pot_limit", num_players=4, ante=1, straddles=[4], stacks=30),
        TableConfig(betting="fixed_limit", stacks=[1, 1]),
        TableConfig.load("flop-holdem"),
    ],
)
def test_our_client_and_dealer_agree_on_every_result(table):
    clients = [AcpcClient("random", table, n) for n in range(table.num_players)]
    bots = [AcpcBot(table, port=0) for _ in clients]
    with ThreadPoolExecutor(4) as pool, AcpcDealer(bots, table, bank=60) as dealer:
        pairs = zip(clients, bots, strict=True)
        plays = [pool.submit(client.play, "127.0.0.1", bot.listen()) for client, bot in pairs]
        dealer.start(30)
        dealer.play(60)
    for player, (play, client) in enumerate(zip(plays, clients, strict=True)):
        play.result()
        assert client.payoffs == [payoffs[player] for payoffs in dealer.payoffs]
        assert dealer.report()["players"][player]["faults"] == {}


def test_a_bot_that_is_asked_only_on_its_turn_still_sends_every_state(seat):
    bot, link = seat
    hand = deal()
    for action in (RaiseTo(300), 1, RaiseTo(200)):
        hand.step(action)
    link.sendall(b"MATCHSTATE:1:0:r300c/r500:|KsKd/2c7d9h:r1000\r\n")
    assert bot.act(hand.view(1)) == RaiseTo(700)
    bot.close()
    assert [line.split(":")[3] for line in link.makefile()] == ["", "r300", "r300c/", "r300c/r500"]


def test_a_line_may_arrive_in_pieces_and_an_overlong_one_is_skipped():
    near, far = socket.socketpair()
    with contextlib.closing(Connection(near)) as lines, far:
        far.sendall(b"fir")
        with pytest.raises(TimeoutError):
            lines.receive(time.monotonic() + 0.01)
        data = b"st\r\n\r\n# note\n; note\n" + b"x" * 5 * MAX_LINE_BYTES + b"\nsecond\n"
        (sender := threading.Thread(target=far.sendall, args=[data])).start()
        assert lines.receive(math.inf) == "first"
        with pytest.raises(Junk, match="longer than"):
            lines.receive(math.inf)
        assert lines.receive(math.inf) == "second"
        sender.join()


@pytest.mark.parametrize(
    "junk", ["hello", f"{FIRST}:x", f"{FIRST}:r", "MATCHSTATE:0:7::|:c", "\xff"]
)
def test_junk_is_a_fault_unless_an_answer_follows(seat, junk):
    bot, link = seat
    link.sendall(f"{junk}\r\n".encode("latin-1"))
    with pytest.raises(HoldemError):
        bot.act(deal().view(1))
    link.sendall(f"{junk}\r\n{FIRST}:f\r\n".encode("latin-1"))
    assert bot.act(deal().view(1)) == 0


def test_a_late_answer_is_not_taken_for_the_next_one(seat):
    (bot, link), hand = seat, deal()
    bot.timeout = 0.01
    with pytest.raises(TimeoutError):
        bot.act(hand.view(1))
    hand.fold()
    bot.hand_over(hand.view(1))
    bot.timeout = 30
    link.sendall(f"{FIRST}:r500\r\nMATCHSTATE:1:1::|KsKd:c\r\n".encode())
    assert bot.act(deal().view(1)) == 1


@pytest.mark.parametrize("fault", ["timeout", "disconnected"])
def test_a_silent_or_lost_program_folds_and_the_match_goes_on(seat, fault):
    bot, link = seat
    if fault == "disconnected":
        link.close()
    dealer = AcpcDealer(
        [bot, "raise"], TABLE, bank=0.05 if fault == "timeout" else 300, per_hand=0.01
    )
    dealer.play(2)
    player = dealer.report()["players"][0]
    assert (player["faults"], player["chips"]) == ({fault: 2}, -150)


@pytest.mark.parametrize(("answer", "total"), [("r1", 200), ("r99999", 20_000)])
def test_the_dealer_moves_a_raise_into_range_and_counts_it(seat, answer, total):
    bot, link = seat
    link.sendall(f"{FIRST}:{answer}\r\n".encode())
    dealer = AcpcDealer(["fold", bot], TABLE)
    hand, _ = dealer.play_hand(deal())
    assert [event.amount for event in hand.events() if event.kind == "raise"] == [total]
    assert dealer.report()["players"][1]["faults"] == {"illegal": 1}


def test_the_dealer_counts_junk_by_that_name_and_keeps_the_program(seat):
    bot, link = seat
    link.sendall(b"hello\r\n")
    dealer = AcpcDealer(["fold", bot], TABLE, bank=60)
    assert dealer.play_hand(deal())[0].payoffs == [50, -50]
    assert dealer.report()["players"][1]["faults"] == {"junk": 1}
    assert dealer.play_hand(deal())[0].payoffs == [50, -50]
    bot.close()
    assert [line.split(":")[2:4] for line in link.makefile()] == [
        ["0", ""],
        ["0", "f"],
        ["1", ""],
        ["1", "f"],
    ]


def test_a_log_tells_players_of_one_name_apart(tmp_path):
    table = TableConfig(num_players=3)
    dealer = AcpcDealer(["fold", "raise", "call"], table, names=["port:0"] * 3)
    with HistoryWriter(tmp_path / "match.log") as writer:
        dealer.play(6, writer.write)
    _, chips, names = (tmp_path / "match.log").read_text().splitlines()[-1].split(":")
    assert dealer.names == ["port:0", "port:0 (2)", "port:0 (3)"]
    assert names.split("|") == ["port_0", "port_0_(2)", "port_0_(3)"]
    assert chips.split("|") == [str(player["chips"]) for player in dealer.report()["players"]]


def test_a_wrong_greeting_is_turned_away_and_the_port_stays_open():
    with AcpcBot(TABLE, port=0) as bot:
        with (
            dial(bot.listen(), b"VERSION:1.0.0\r\n"),
            pytest.raises(TimeoutError, match="turned away"),
        ):
            bot.start(3)
        with dial(bot.port) as link:
            bot.start(30)
            link.sendall(f"{FIRST}:c\r\n".encode())
            assert bot.act(deal().view(1)) == 1


def test_a_command_is_started_and_starts_afresh_on_reset():
    with AcpcBot(TABLE, command=[sys.executable, "-c", CALLER]) as bot:
        hand = deal()
        assert bot.act(hand.view(1)) == RaiseTo(200)
        hand.fold()
        bot.hand_over(hand.view(1))
        assert bot.act(deal().view(1)) == RaiseTo(201)
        bot.reset()
        assert bot.act(deal().view(1)) == RaiseTo(200)


@pytest.mark.parametrize(
    ("command", "error", "words"),
    [
        (["./no-such-program"], HoldemError, "cannot run"),
        ([sys.executable, "-c", "exit(3)"], ConnectionError, "status 3"),
    ],
)
def test_a_command_that_fails_says_so_at_once(command, error, words):
    with AcpcBot(TABLE, command=command) as bot, pytest.raises(error, match=words):
        bot.start(600)


def test_the_client_checks_where_only_another_dealer_asks():
    table = TableConfig(num_players=3, stacks=[2, 9, 30])
    client = AcpcClient("raise", table)
    assert client.respond("MATCHSTATE:1:0:fc:|AsAd|") == "MATCHSTATE:1:0:fc:|AsAd|:c"


def test_the_client_plays_a_bots_own_sizes_and_refuses_an_illegal_answer():
    class Bot:
        raise_sizes, answer = (1.0,), 2

        def act(self, view):
            return self.answer

    client = AcpcClient(bot := Bot(), TABLE)
    assert client.respond(FIRST) == f"{FIRST}:r300"
    bot.answer = 3
    with pytest.raises(IllegalAction, match="the agent's action: 3 is not legal"):
        client.respond(FIRST)


def test_the_client_ignores_junk_but_names_a_game_that_it_cannot_follow():
    client = AcpcClient(load_agent("call", TABLE), TABLE)
    assert (client.respond("# note"), client.respond("junk"), client.junk) == (None, None, 1)
    with pytest.raises(HoldemError, match=r"action 1 'r'.*dealer's game"):
        client.respond("MATCHSTATE:0:0:r:AsAd|")


def test_the_client_reports_a_dealer_that_hangs_up_within_a_hand():
    client = AcpcClient(load_agent("call", TABLE), TABLE)
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        play = pool.submit(client.play, *server.getsockname())
        with server.accept()[0] as link, link.makefile("rb") as lines:
            link.sendall(b"x" * 100_000 + f"\r\n{FIRST}\r\n".encode())
            assert [next(lines), next(lines)] == [b"VERSION:2.0.0\r\n", f"{FIRST}:c\r\n".encode()]
        with pytest.raises(HoldemError, match="hung up in hand 1"):
            play.result()


@pytest.mark.parametrize(
    ("keys", "seconds"),
    [({}, (5, 0.5)), ({"clock": "ACPC"}, (600, 7)), ({"clock": "acpc", "bank": 60}, (60, 7))],
)
def test_a_clock_is_chosen_by_name(monkeypatch, keys, seconds):
    made = []
    monkeypatch.setattr(
        "holdem_arena.acpc.dealer.TimeBank",
        lambda bank, per_hand: made.append((bank, per_hand)) or TimeBank(bank),
    )
    AcpcDealer([AcpcBot(TABLE, port=0), "fold"], TABLE, **keys)
    assert made == [seconds]
    with pytest.raises(HoldemError, match="did you mean 'acpc'"):
        AcpcDealer(["fold", "fold"], TABLE, clock="apcc")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\bots\new.exe -v", [r"C:\bots\new.exe", "-v"]),
        (r'"C:\My Bots\a.exe" "D:\data\" x', [r"C:\My Bots\a.exe", "D:\\data\\", "x"]),
        (r"py .\bot.py \\server\share", ["py", r".\bot.py", r"\\server\share"]),
        (r"""./my\ bot 'a b' "c \"d\"" """, ["./my bot", "a b", 'c "d"']),
    ],
)
def test_a_command_keeps_the_backslashes_of_a_windows_path(command, words):
    assert split_command(command) == words


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("through", ["the dealer", "a match"])
def test_no_round_has_more_actions_than_the_competitions_programs_hold(players, through):
    table = TableConfig(betting="fixed_limit", num_players=players, max_raises="none", stacks=10**6)
    longest = []

    class Client(AcpcClient):
        def respond(self, line):
            longest.append(max(map(len, line.split(":")[3].split("/"))))
            return super().respond(line)

    with ThreadPoolExecutor(1) as pool, AcpcBot(table, port=0) as bot:
        pool.submit(Client("raise", table).play, "127.0.0.1", bot.listen())
        agents = [bot] + ["raise"] * (players - 1)
        if through == "a match":
            play_match(agents, table, 1)
        else:
            AcpcDealer(agents, table, bank=60).play(1)
    assert max(longest) == 64


def test_no_wait_overflows_a_timeout_in_milliseconds():
    assert seconds_until(math.inf) * 1000 < 2**31


def test_a_relative_command_is_run_by_its_whole_path(tmp_path):
    (tmp_path / "bot").touch(0o755)
    assert find_program("./bot", tmp_path) == str(tmp_path / "bot")
    assert find_program("bot", tmp_path) is None
