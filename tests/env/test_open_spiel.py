"""Our tables as OpenSpiel games, and its Kuhn and Leduc as the yardstick of ours."""

import numpy as np
import pytest

from holdem_env import ConfigError

pyspiel = pytest.importorskip("pyspiel", reason="needs the open-spiel extra")
pytest.importorskip("holdem_env.open_spiel")


def load(table):
    return pyspiel.load_game("holdem_env", {"table": table})


@pytest.mark.parametrize("table", ["kuhn", "leduc", "turn", "push-fold", "acpc-limit", "six-max"])
def test_it_passes_open_spiels_own_checks(table):
    pyspiel.random_sim_test(load(table), num_sims=4, serialize=True, verbose=False)


def test_a_raked_table_is_general_sum_and_an_endless_one_is_refused(tmp_path):
    (path := tmp_path / "table.toml").write_text(
        "rake = 0.1\nante = 10\nstacks = [90, 0, 40]\nnum_players = 3"
    )
    assert load(str(path)).get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    pyspiel.random_sim_test(load(str(path)), num_sims=4, serialize=False, verbose=False)
    path.write_text('stacks = "unlimited"')
    with pytest.raises(ConfigError, match="bound on a hand's length"):
        load(str(path))


@pytest.mark.parametrize("table", ["kuhn", "leduc"])
def test_the_small_games_are_open_spiels_node_for_node(table):
    keys, ends = set(), []

    def compare(ours, theirs):
        assert ours.current_player() == theirs.current_player()
        if ours.is_terminal():
            ends.append(ours.returns() == theirs.returns())
            return
        own, other = ours.legal_actions(), theirs.legal_actions()
        if ours.is_chance_node():
            chances = ([p for _, p in each.chance_outcomes()] for each in (ours, theirs))
            assert np.allclose(*chances)
            own.sort(key=lambda a: ("JQK".index((text := ours.action_to_string(a))[0]), text))
        else:
            keys.add((ours.information_state_string(), theirs.information_state_string()))
        for action, same in zip(own, other, strict=True):
            compare(ours.child(action), theirs.child(same))

    compare(
        load(table).new_initial_state(), pyspiel.load_game(f"{table}_poker").new_initial_state()
    )
    assert all(ends) and len(ends) == {"kuhn": 30, "leduc": 5520}[table]
    assert len(keys) == len(dict(keys)) == len({other for _, other in keys})


def test_its_cfr_finds_the_value_of_kuhn():
    from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

    solver = cfr.CFRPlusSolver(game := load("kuhn"))
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert values[0] == pytest.approx(-1 / 18, abs=1e-3)
    assert exploitability.exploitability(game, policy) < 0.005
