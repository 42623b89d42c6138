"""Long measurements give the same figures however they are split, and resume after a kill."""

import json

import pytest

from holdem_agents import SearchAgent
from holdem_arena import local_best_response, play_match, river_best_response
from holdem_arena.exploit import local
from holdem_env import HoldemError
from holdem_env.histories import read_histories
from tests.arena.support import Mixed, write
from tests.command import refusal, report
from tests.ray_cluster import ray_cluster  # noqa: F401

AGENT = "from tests.arena.support import Mixed\nagent = Mixed({})"


def lbr(agent, out, hands=30, **keys):
    return local_best_response(agent, "no-limit", streets="3-4", hands=hands, out=out, **keys)


@pytest.fixture
def hands_played(monkeypatch):
    played, play = [], local._Responder.play
    monkeypatch.setattr(local._Responder, "play", lambda self: played.append(1) or play(self))
    return played


def test_local_best_response_plays_only_what_a_kill_left_undone(tmp_path, hands_played):
    whole = lbr("tag", tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    hands_played.clear()
    assert lbr("tag", tmp_path) == whole and len(hands_played) == 10
    assert lbr("tag", tmp_path, hands=40) == lbr("tag", None, hands=40)
    assert len(hands_played) == 10 + 10 + 40


def test_ctrl_c_while_progress_is_shown_stops_the_work(hands_played):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        lbr("tag", None, hands=10_000, progress=interrupt)
    played = len(hands_played)
    assert stop.value.result_so_far.hands == 20 and lbr("call", None, hands=10).hands == 10
    assert len(hands_played) == played + 10


def test_another_agent_or_seed_takes_none_of_the_saved_parts(tmp_path):
    spec = f"{write(tmp_path / 'a.py', AGENT.format(1))}:agent"
    found = [lbr(spec, tmp_path, 10), lbr(spec, tmp_path, 10, seed=1)]
    write(tmp_path / "a.py", AGENT.format(20))
    assert len({*found, lbr(spec, tmp_path, 10)}) == len(list(tmp_path.glob("*.jsonl"))) == 3
    with pytest.raises(HoldemError, match="give the agent by its name"):
        lbr(Mixed(), tmp_path)


def test_the_commands_resume_from_out(tmp_path, hands_played):
    words = "exploit", "tag", "--hands", 10, "--out", tmp_path
    assert report(*words) == report(*words) and len(hands_played) == 20
    river = *words, "--method", "river", "--spots", 2, "--table", "limit"
    assert report(*river) == report(*river)
    assert "--ray goes with --method lbr or river" in refusal(
        "exploit", "tag", "--method", "exact", "--ray", "local"
    )


def test_a_cluster_gives_the_same_figure(ray_cluster, hands_played):  # noqa: F811
    on_ray = lbr("tag", None, ray=ray_cluster.address)
    assert not hands_played and on_ray == lbr("tag", None)


def test_the_river_response_to_a_search_is_played_in_parts():
    told = []
    search = SearchAgent("pretrained", "flop-holdem", 100)
    found = river_best_response(
        search, "flop-holdem", spots=2, hands=60, progress=lambda *each: told.append(each)
    )
    assert found.river_share > 0.3 and abs(found.percent_of_pot) < 2 and told[-1] == (2, 2)


def test_a_match_with_search_is_the_same_in_processes_and_resumes(tmp_path, monkeypatch):
    def match(**keys):
        return play_match(["search-quick", "tag"], "flop-holdem", 64, **keys)

    apart = match(out=tmp_path, record=tmp_path / "all.phhs")
    assert [each.status for each in read_histories(tmp_path / "all.phhs")] == ["matched"] * 64
    (file,) = tmp_path.glob("*.jsonl")
    assert [json.loads(line)["version"] for line in file.read_text().split()] == [1, 1]
    with monkeypatch.context() as patch:
        patch.setattr("holdem_arena.parts.LocalWorkers", None)
        assert match(out=tmp_path, record=tmp_path / "again.phhs") == apart
    assert (tmp_path / "again.phhs").read_bytes() == (tmp_path / "all.phhs").read_bytes()
    monkeypatch.setattr("holdem_arena.match.PART_HANDS", 1000)
    assert match() == apart


def test_a_users_code_is_pointed_to_a_tournament(tmp_path):
    with pytest.raises(HoldemError, match="a tournament of these entrants also resumes"):
        play_match([Mixed(), "call"], hands=10, out=tmp_path)
