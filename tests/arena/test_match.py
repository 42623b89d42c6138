import json
from collections import Counter

import numpy as np
import pytest

from holdem_arena.match import play_match
from holdem_env import HoldemError, IllegalAction, RaiseTo, TableConfig
from holdem_env.histories import read_histories
from tests.arena.support import EXAMPLE_BOT, Mixed, write
from tests.command import holdem, in_own_process


def recorded(path):
    """Each hand's names by seat, and the hand at its end."""
    replays = list(read_histories(path))
    assert {replay.status for replay in replays} == {"matched"}
    return [(replay.players, list(replay.hands())[-1]) for replay in replays]


def test_always_folding_loses_exactly_the_blinds():
    folder, raiser = play_match(["fold", "raise"], "no-limit", 200).players
    assert (folder.bb_per_100, folder.ci95, folder.raw_bb_per_100) == (-75, 0, -75)
    assert (raiser.name, raiser.bb_per_100, raiser.vpip, raiser.pfr) == ("raise", 75, 0.5, 0.5)


@pytest.mark.parametrize("hands", [2, 600])
@pytest.mark.parametrize("agents", [["call"] * 2, ["raise", "call"], ["equity"] * 2, ["call"] * 3])
def test_duplicate_deals_cancel_the_cards_between_fixed_strategies(agents, hands):
    for player in play_match(agents, "no-limit", hands).players:
        assert (player.bb_per_100, player.ci95, player.raw_ci95) == (0, 0, 0)


class Caller:
    remembers = False

    def act(self, view):
        return 1


def test_hands_sat_out_at_an_empty_seat_count_in_no_rate():
    table = TableConfig(num_players=3, stacks=[200, 0, 200])
    assert play_match(["fold", "raise", "raise"], table, 18).players[0].raw_bb_per_100 == -75
    assert play_match([Caller(), "raise", "raise"], table, 18).players[0].showdown == 1


def test_a_seed_repeats_exactly_and_another_differs():
    first, again, other = (play_match(["equity", "random"], hands=400, seed=s) for s in (3, 3, 4))
    assert first == again
    assert first.players[0].bb_per_100 != other.players[0].bb_per_100


def test_side_lines_and_recording_leave_the_real_hands_alone(tmp_path):
    plain = play_match([Mixed(), "random"], hands=300, side_lines=False).players[0]
    full = play_match([Mixed(), "random"], hands=300, record=tmp_path / "a.log").players[0]
    assert (plain.raw_bb_per_100, plain.vpip) == (full.raw_bb_per_100, full.vpip)
    assert plain.bb_per_100 != full.bb_per_100


@pytest.mark.parametrize(("asked", "players", "played"), [(1, 2, 4), (7, 3, 9), (100, 11, 110)])
def test_hands_are_rounded_up_to_whole_deals(asked, players, played):
    result = play_match(["random"] * players, "pot-limit", asked)
    assert (result.hands, result.deals) == (played, played // players)
    assert sum(player.bb_per_100 for player in result.players) == pytest.approx(0, abs=1e-6)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["hands"] == played


@pytest.mark.parametrize("third", ["equity", EXAMPLE_BOT])
def test_every_player_holds_every_seat_of_every_deal(tmp_path, third):
    table = TableConfig(num_players=3, stacks=[30, 200, 75], ante=1)
    agents = ["random", "random", third]
    result = play_match(agents, table, 90, names=["a", "a", "b"], record=tmp_path / "m.phhs")
    holdings, stacks, chips = Counter(), Counter(), Counter()
    for names, hand in recorded(tmp_path / "m.phhs"):
        for seat, name in enumerate(names):
            holdings[name, tuple(hand.hole_cards), seat] += 1
            chips[name] += hand.payoffs[seat]
        stacks[hand.starting_stacks[hand.button]] += 1
    assert len(holdings) == 270
    assert len({cards for _, cards, _ in holdings}) == 30
    assert stacks == {30: 30, 200: 30, 75: 30}
    raw = [player.raw_bb_per_100 for player in result.players]
    assert raw == pytest.approx([100 * chips[name] / 2 / 90 for name in ("a", "a (2)", "b")])


def test_nobody_always_sits_on_the_same_players_left(tmp_path):
    play_match(["fold", "call", "raise"], hands=300, record=tmp_path / "m.log")
    hands = recorded(tmp_path / "m.log")
    left_of_fold = Counter(names[(names.index("fold") + 1) % 3] for names, _ in hands)
    assert 100 < left_of_fold["call"] < 200


def test_style_agrees_with_a_count_over_the_recorded_hands(tmp_path):
    agents = [Mixed(3, players=3), "random", "call"]
    result = play_match(agents, "pot-limit", 300, record=tmp_path / "m.phhs")
    seen = Counter()
    for names, hand in recorded(tmp_path / "m.phhs"):
        seat, raises, flags = names.index("Mixed"), 0, set()
        for event in hand.events():
            if event.seat == seat and event.street:
                seen[event.kind] += 1
            elif event.seat == seat and event.kind in ("fold", "call", "raise"):
                flags |= {f"pre {event.kind}", f"{event.kind} after {raises}"}
            raises += event.kind == "raise"
        seen.update(flags)
        seen["entered"] += bool(flags & {"pre call", "pre raise"})
    player = result.players[0]
    chances = sum(seen[f"{kind} after 1"] for kind in ("fold", "call", "raise"))
    assert (player.vpip, player.pfr) == (seen["entered"] / 300, seen["pre raise"] / 300)
    assert player.three_bet == seen["raise after 1"] / chances > 0
    assert player.aggression == seen["raise"] / (seen["raise"] + seen["call"])
    assert player.showdown == seen["show"] / 300


class MinRaiser:
    def act(self, view):
        assert len([e for e in view.events if e.kind == "raise"]) == max(view.bets) // 2 - 1
        return RaiseTo(view.legal.raise_to[0]) if view.legal.raise_to else 1


def test_the_longest_hands_are_played_and_recorded_whole(tmp_path):
    play_match([MinRaiser(), MinRaiser()], {"stacks": 600}, 4, record=tmp_path / "m.phhs")
    assert [hand.pot for _, hand in recorded(tmp_path / "m.phhs")] == [1200] * 4


def test_blinds_that_leave_nobody_a_choice_are_played_out(tmp_path):
    result = play_match(["call", EXAMPLE_BOT], {"stacks": 1}, 6, record=tmp_path / "m.phhs")
    assert result.players[0].bb_per_100 == 0
    assert len(recorded(tmp_path / "m.phhs")) == 6


def test_agents_with_different_raise_sizes_meet(tmp_path):
    class Odd:
        raise_sizes = (0.25,)

        def probabilities(self, observations, action_masks):
            assert action_masks.shape[1] == 3
            return np.eye(3)[1 + action_masks[:, 2]]

    play_match([Odd(), "call"], "acpc-no-limit", 4, record=tmp_path / "m.phhs")
    _, hand = recorded(tmp_path / "m.phhs")[0]
    bets = [e.amount for e in hand.events() if e.kind == "raise"]
    assert bets == [200, 100, 150, 225]


def test_a_bot_starts_afresh_before_it_meets_a_deal_again(tmp_path):
    class Watcher:
        remembers = False

        def __init__(self):
            self.sessions = []

        def reset(self):
            self.sessions.append([])

        def act(self, view):
            return 1

        def hand_over(self, view):
            self.sessions[-1].append((view.seat, view.board))

    watcher = Watcher()
    play_match([watcher, "call"], hands=20)
    first, second = watcher.sessions
    assert len(set(first)) == 10
    assert [(1 - seat, board) for seat, board in first] == second


def test_a_bot_from_a_file_loses_even_its_globals(tmp_path):
    source = """
        boards = set()
        class Bot:
            remembers = False
            def act(self, view):
                return 1
            def hand_over(self, view):
                assert view.board not in boards
                boards.add(view.board)
    """
    spec = f"{write(tmp_path / 'bot.py', source)}:Bot"
    assert play_match([spec, spec], hands=10).players[1].showdown == 1


def test_an_agents_mistake_stops_the_match_and_names_it(tmp_path):
    class Greedy:
        def act(self, view):
            return RaiseTo(10**6)

    class Broken:
        def probabilities(self, observations, action_masks):
            return 1 / 0

    with pytest.raises(IllegalAction, match=r"Greedy: .* is not legal"):
        play_match([Greedy(), "call"], record=tmp_path / "m.phhs")
    with pytest.raises(HoldemError, match=r"Broken raised ZeroDivisionError.*test_match\.py, line"):
        play_match([Broken(), "call"])
    assert not list(tmp_path.iterdir())


def test_a_network_that_gives_nan_is_not_said_to_act_illegally():
    class Diverged:
        def probabilities(self, observations, action_masks):
            return action_masks * np.nan

    with pytest.raises(HoldemError, match=r"Diverged: probabilities\(\) gave NaN") as raised:
        play_match([Diverged(), "call"], hands=4)
    assert not isinstance(raised.value, IllegalAction)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agents": ["call"]}, "2 to 11 agents"),
        ({"agents": ["call"] * 12}, "2 to 11 agents"),
        ({"agents": ["call", "equty"]}, "did you mean 'equity'"),
        ({"table": "six-max"}, "seats 6 players, and 2 agents"),
        ({"agents": ["call"] * 3, "table": {"stacks": [5, 6]}}, "seats 2 players, and 3 agents"),
        ({"hands": 0}, "hands must be a whole number"),
        ({"hands": 10**12}, "hands must be a whole number"),
        ({"seed": 2**64}, "seed must be a whole number"),
        ({"names": ["one"]}, "1 names for 2 agents"),
        ({"at_once": 0}, "at_once must be a whole number"),
        ({"on_fault": "ignore"}, "on_fault must be 'raise' or 'check_fold'"),
        ({"record": "hands.phh"}, "only one hand"),
    ],
)
def test_bad_input_is_refused_by_name(keys, message):
    with pytest.raises(HoldemError, match=message):
        play_match(**{"agents": ["call", "call"]} | keys)


def test_json_stays_clean_whatever_an_agent_prints(tmp_path):
    source = """
        import os
        print("loading")
        class Bot:
            def act(self, view):
                print("thinking")
                os.write(1, b"low")
                return 1
    """
    write(tmp_path / "loud.py", source)
    done = in_own_process("match", "loud.py:Bot", "fold", "--hands", 10, "--json", cwd=tmp_path)
    players = json.loads(done.stdout)["players"]
    assert [player["name"] for player in players] == ["loud.py:Bot", "fold"]
    assert {"bb_per_100", "ci95", "raw_bb_per_100", "three_bet"} < set(players[0])
    assert "thinking" in done.stderr


def test_the_terminal_shows_the_raw_result_beside_the_corrected_one():
    lines = holdem("match", "fold", "raise", "--hands", 10).stdout.splitlines()
    assert lines[0] == "10 hands of no-limit: 5 duplicate deals, seed 0"
    assert lines[1].split()[:4] == ["Player", "bb/100", "Raw", "bb/100"]
    assert lines[3].split()[:7] == ["fold", "-75.0", "±", "0.0", "-75.0", "±", "0.0"]
