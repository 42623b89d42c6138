from holdem_training import train
from tests.formats.support import changed, sample


def test_a_folder_of_site_hands_is_cloned_at_its_usual_blinds(tmp_path, recwarn):
    usual = sample("irregular/site-text.txt")
    straddled = changed(usual, "*** HOLE", "mossy_gate: posts straddle $0.20\n*** HOLE")
    straddled = changed(straddled, "mossy_gate: raises $0.20 to $0.30\n", "")
    straddled = changed(straddled, "bet ($0.20)", "bet ($0.10)")
    (folder := tmp_path / "hands").mkdir()
    (folder / "a.txt").write_text(straddled + usual * 2)
    (folder / "b.ohh").write_text(sample("irregular/ohh.ohh"))
    agent = train(out=tmp_path / "run", imitate=folder, decisions=0, evaluations=0).agent
    assert (agent.table.num_players, agent.table.big_blind, agent.table.straddles) == (3, 10, ())
    told = "left out 2 of 4 hands: 1 with another number of players, 1 without a decision"
    assert any(told in str(warning.message) for warning in recwarn)
