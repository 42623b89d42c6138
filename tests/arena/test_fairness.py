"""An agent that may have a memory gets fresh deals, and one that denies it is found out."""

import csv
import json

import numpy as np
import pytest

from holdem_arena import (
    exact_best_response,
    local_best_response,
    play_match,
    river_best_response,
    run_tournament,
)
from holdem_arena.acpc import AcpcBot
from holdem_arena.duplicate import play_deals
from holdem_arena.fairness.spot_check import answers_vary
from holdem_arena.players.seating import seat_agent
from holdem_arena.variance.estimates import mean_and_half
from holdem_cli.standings import print_match, print_tournament
from holdem_env import HoldemError, TableConfig
from holdem_env.histories import read_histories
from tests.arena.support import Mixed, Shover, push_fold_value, write
from tests.command import holdem

pytestmark = pytest.mark.filterwarnings("error::holdem_arena.fairness.warnings.FairnessWarning")

PATIENT = {"bank": 600, "start": 600}
# Each only checks and calls, until it meets a flop again with better cards than it had before.
RECALL = """
    import json, os
    import numpy as np
    from holdem_env import RaiseTo, rank_hand

    def ahead(seen, hole, flop):
        first = seen.setdefault(str(flop), list(hole))
        return not {*first} & {*hole} and rank_hand([*hole, *flop]) > rank_hand([*first, *flop])

    class Silent:
        seen = {}
        def act(self, view):
            return Bot.act(self, view)

    class Bot:
        remembers = False
        def __init__(self):
            self.seen = {}
        def act(self, view):
            if view.street == 1 and ahead(self.seen, view.hole_cards, view.board):
                return RaiseTo(view.legal.raise_to[1])
            return 1

    class InAFile(Bot):
        def __init__(self):
            self.seen = json.load(open("seen.json")) if os.path.exists("seen.json") else {}
        def hand_over(self, view):
            with open("seen.json", "w") as file:
                json.dump(self.seen, file)

    class Declared(InAFile):
        remembers = True

    class Policy:
        def __init__(self):
            self.seen = {}
        def probabilities(self, observations, masks):
            out = np.zeros(masks.shape)
            for row, seen in enumerate(observations):
                hole, flop = (np.flatnonzero(seen[at : at + 52]).tolist() for at in (0, 52))
                out[row, -1 if seen[209] and ahead(self.seen, hole, flop) else 1] = 1
            return out
"""


@pytest.fixture
def recall(tmp_path, monkeypatch):
    """The classes of RECALL, which is also recall.py in the working folder."""
    monkeypatch.chdir(tmp_path)
    exec(write(tmp_path / "recall.py", RECALL).read_text(), classes := {})
    return classes


class Caller:
    remembers = False

    def act(self, view):
        return 1


class Folder:
    remembers = False

    def act(self, view):
        return int(not view.legal.can_fold)


class Sampler:
    """Returns a draw from its distribution, where it should return the distribution."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def probabilities(self, observations, masks):
        return np.eye(masks.shape[1])[(self.rng.random(masks.shape) * masks).argmax(axis=1)]


def is_even(player):
    return abs(player.bb_per_100) <= 1.5 * player.ci95 < 300


def cards_in(path):
    hands = [list(replay.hands())[-1] for replay in read_histories(path)]
    return [(frozenset(hand.hole_cards), hand.board) for hand in hands]


@pytest.mark.parametrize("first", ["call", Caller()])
def test_fresh_deals_repeat_neither_each_other_nor_those_of_a_duplicate_match(first, tmp_path):
    result = play_match([first, "call"], hands=40, fresh_deals=True, record=tmp_path / "fresh.log")
    play_match([first, "call"], hands=40, record=tmp_path / "twice.log")
    assert (result.fresh_deals, result.hands, result.deals) == (True, 40, 40)
    assert len({*cards_in(tmp_path / "fresh.log"), *cards_in(tmp_path / "twice.log")}) == 40 + 20


def test_fresh_deals_share_out_the_positions_and_the_seats():
    assert play_match(["fold", "raise"], hands=6, fresh_deals=True).players[0].raw_bb_per_100 == -75
    table = TableConfig(num_players=3, stacks=[200, 0, 200])
    folder = play_match([Folder(), "raise", "raise"], table, 18, fresh_deals=True).players[0]
    assert folder.raw_bb_per_100 == pytest.approx(-75)


def test_on_fresh_deals_even_the_luck_of_the_hole_cards_is_taken_out():
    player = play_match(["call", "call"], hands=2000, fresh_deals=True, side_lines=False).players[0]
    assert player.ci95 < 0.75 * player.raw_ci95 and is_even(player)


def test_fresh_deals_give_the_exact_value_of_a_push_fold_match():
    agents = [Shover(0.5), Shover(3)]
    player = play_match(agents, "push-fold", 40_000, fresh_deals=True).players[0]
    assert abs(player.bb_per_100 - push_fold_value(*agents)) < 1.5 * player.ci95
    assert player.ci95 < player.raw_ci95 / 2


@pytest.mark.parametrize("stacks", [[15, 61, 120], [2, 61, 120], [0, 30, 30]])
def test_the_correction_of_fresh_deals_has_a_mean_of_zero(stacks):
    table = TableConfig(betting="pot_limit", num_players=3, stacks=stacks, ante=[0, 1, 0])
    players = [seat_agent(name, table, None) for name in ("equity", "random", "call")]
    played = play_deals(players, table, 1, range(4000), fresh=True, side_lines=False)
    assert np.abs(played.corrected.sum(axis=1)).max() < 1e-6
    for luck in (played.raw - played.corrected).T:
        mean, half = mean_and_half(luck)
        assert abs(mean) < 1.7 * half


def test_a_bot_that_declares_nothing_meets_no_deal_twice(recall):
    result = play_match([recall["Silent"](), "call"], hands=200)
    assert result.fresh_deals and is_even(result.players[0])
    assert (result.players[0].vpip, result.players[0].aggression) == (0.5, None)
    assert not play_match([Mixed(), "call"], hands=4).fresh_deals


def test_an_entrant_can_be_said_to_forget_unless_it_says_otherwise(recall):
    def fresh_hands(**entrant):
        config = {"hands": 4, "entrants": [{"name": "a"} | entrant, "call"], "clock": PATIENT}
        return run_tournament(config, "out", workers=1).players[0].fresh_hands

    assert fresh_hands(agent="recall.py:Silent", remembers=False) == 0
    assert fresh_hands(agent="recall.py:Silent") == 4
    assert fresh_hands(agent="recall.py:Declared", remembers=False) == 4


def test_a_bot_that_declares_a_memory_gets_fresh_deals_and_keeps_it(recall):
    result = play_match(["recall.py:Declared", "call"], hands=200)
    assert result.fresh_deals and is_even(result.players[0])

    class Learner(Caller):
        remembers, resets = True, 0

        def reset(self):
            self.resets += 1

    play_match([learner := Learner(), "call"], hands=4)
    assert learner.resets == 1


@pytest.mark.parametrize("kept", ["in the object", "in a file"])
def test_a_denied_memory_is_flagged_and_only_first_plays_count(recall, kept, capsys):
    bot = recall["Bot"]() if kept == "in the object" else "recall.py:InAFile"
    with pytest.warns(UserWarning, match=r"Ada won [\d,]+ ± \d+ bb/100 more against call"):
        result = play_match([bot, "call"], hands=200, names=["Ada", "call"])
    ada, caller = result.players
    assert (ada.flagged, caller.flagged, result.fresh_deals) == (True, False, False)
    assert is_even(ada) and ada.raw_bb_per_100 > 500
    assert np.mean(ada.by_deal) == pytest.approx(ada.bb_per_100)
    print_match(result)
    assert "Ada (!)" in (shown := capsys.readouterr().out) and "(!) Warning: Ada won" in shown


def test_a_memory_that_a_new_start_clears_is_no_matter(recall):
    result = play_match(["recall.py:Bot", "call"], hands=60)
    assert (result.players[0].bb_per_100, result.players[0].ci95, result.warnings) == (0, 0, ())


@pytest.mark.parametrize("stacks", [[200, 0, 200], [3, 200, 200]])
@pytest.mark.parametrize("agent", [Folder(), Mixed(players=3)])
def test_seats_that_differ_are_not_taken_for_a_memory(agent, stacks):
    table = TableConfig(num_players=3, stacks=stacks)
    assert not play_match([agent, "raise", "call"], table, 360, side_lines=False).warnings


@pytest.mark.parametrize("opponent", ["call", Caller()])
def test_a_policy_that_remembers_cards_fails_the_spot_check(recall, opponent):
    with pytest.warns(UserWarning, match="Policy is a policy whose answer .* varies"):
        result = play_match([recall["Policy"](), opponent], hands=400)
    assert result.fresh_deals and result.players[0].flagged and is_even(result.players[0])


def test_one_that_slips_through_the_spot_check_is_found_by_its_later_plays(recall):
    class Sly(recall["Policy"]):
        calls = 0

        def probabilities(self, observations, masks):
            self.calls += 1
            assert self.calls > 2, "not now"
            return super().probabilities(observations, masks)

    with pytest.warns(UserWarning, match="Sly won .* more against call"):
        assert is_even(play_match([Sly(), "call"], hands=200, side_lines=False).players[0])


@pytest.mark.parametrize("table", ["no-limit", "limit", "push-fold", "six-max", {"stacks": 1}])
def test_the_spot_check_passes_a_policy_that_goes_by_its_cards_and_fails_one_that_samples(table):
    table = TableConfig.load(table)
    assert not answers_vary(Mixed(players=table.num_players), table)
    assert answers_vary(Sampler(), table) == (table.stacks != 1)


@pytest.mark.parametrize("method", [exact_best_response, local_best_response, river_best_response])
def test_best_responses_refuse_a_policy_whose_answers_vary(method, recall):
    for policy in (Sampler(), recall["Policy"]()):
        with pytest.raises(HoldemError, match="answer to the same question varies"):
            method(policy, "flop-holdem")
    declared = Mixed()
    declared.remembers = True
    with pytest.raises(HoldemError, match="declares that it remembers"):
        method(declared, "flop-holdem")


def test_a_program_on_a_port_gets_fresh_deals_in_a_match_too(monkeypatch):
    monkeypatch.setattr(AcpcBot, "act", Caller.act)
    monkeypatch.setattr(AcpcBot, "hand_over", lambda bot, view: None)
    assert play_match([AcpcBot("no-limit", port=0), "call"], hands=4).fresh_deals
    with pytest.raises(HoldemError, match="one hand at a time"):
        play_match([AcpcBot("no-limit", port=0), "call"], at_once=2)


def test_a_tournament_flags_a_memory_in_its_result_and_every_report(recall, tmp_path, capsys):
    entrants = [{"name": "<Ada>", "agent": "recall.py:InAFile"}, "call"]
    config = {"hands": 200, "entrants": entrants, "clock": PATIENT}
    config |= {"trusted": True, "secret": "fixed"}  # in a sandbox it could keep no file
    for _ in ("played", "read again"):
        with pytest.warns(UserWarning, match="<Ada> won .* more against call"):
            result = run_tournament(config, "out", workers=1)
    ada, caller = result.players
    assert (ada.flagged, caller.flagged) == (True, False)
    assert is_even(ada) and ada.raw_bb_per_100 > 500
    assert ada.total_bb == pytest.approx(result.winnings[0][-1], abs=0.01)
    assert json.loads((tmp_path / "out/results.json").read_text())["warnings"] == [*result.warnings]
    assert "Warning: &lt;Ada&gt; won" in (tmp_path / "out/report.html").read_text("utf-8")
    rows = csv.DictReader((tmp_path / "out/standings.csv").read_text("utf-8").splitlines())
    assert {row["name"]: row["flagged"] for row in rows} == {"<Ada>": "True", "call": "False"}
    print_tournament(result)
    assert "<Ada> (!)" in (shown := capsys.readouterr().out) and "Warning: <Ada> won" in shown


def test_a_tournament_gives_fresh_deals_to_those_that_remember_and_no_others(recall, capsys):
    entrants = ["recall.py:Declared", "call"]
    result = run_tournament({"hands": 40, "entrants": entrants, "clock": PATIENT}, workers=1)
    assert [player.fresh_hands for player in result.players] == [40, 40]

    entrants = [{"agent": "fold", "remembers": True}, "call", "raise"]
    config = {"hands": 40, "match_hands": 20, "entrants": entrants}
    result = run_tournament(config, workers=1)
    assert [player.fresh_hands for player in result.players] == [80, 40, 40]
    assert (result.samples, result.played[-1], result.cross_table[1][2].ci95) == (20, 80, 0)
    print_tournament(result)
    assert "matches of fold were on fresh deals" in " ".join(capsys.readouterr().out.split())


def test_a_tournament_on_fresh_deals_repeats_none_between_its_matches(tmp_path):
    config = {"hands": 40, "match_hands": 20, "fresh_deals": True, "entrants": ["call"] * 3}
    run_tournament(config, workers=1, record=tmp_path / "all.log")
    assert len(set(cards_in(tmp_path / "all.log"))) == 120


def test_a_tournament_spot_checks_a_policy_in_its_own_process(recall):
    config = {"hands": 400, "entrants": ["recall.py:Policy", "fold"], "clock": PATIENT}
    with pytest.warns(UserWarning, match="recall.py:Policy is a policy whose answer"):
        player = run_tournament(config, workers=1).players[0]
    assert (player.flagged, player.fresh_hands, player.first_fault) == (True, 400, None)


def test_the_command_warns_once_and_keeps_its_json_clean(recall):
    done = holdem("match", "recall.py:InAFile", "call", "--hands", 200, "--json")
    assert len(json.loads(done.stdout)["warnings"]) == done.stderr.count("InAFile won") == 1
