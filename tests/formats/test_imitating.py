from holdem_training import train
from tests.formats.support import changed, sample


def test_a_folder_of_site_hands_is_cloned_at_its_usual_blinds(tmp_path, recwarn):
    usual = sample("irregular/site-text.txt")
    straddled = changed(usual, "*** HOLE", "mossy_gate: posts straddle $0.20\n*** HOLE")
    straddled = changed(straddled, "mossy_gate: raises $0.20 to $0.30\n", "")
    straddled = changed(straddled, "bet ($0.20)", "bet ($0.10)")
    (folder := tmp_path / "hands").mkdir()
    (folder / "a.txt").write_text(straddled + usual.replace("Hand #", "Hand #1") + usual * 2)
    (folder / "b.ohh").write_text(sample("irregular/ohh.ohh"))
    (folder / "c.txt").write_text(
        "PokerStars Game" + sample("stars-cash.txt").split("PokerStars Game")[1]
    )
    agent = train(out=tmp_path / "run", imitate=folder, decisions=0, evaluations=0).agent
    assert (agent.table.num_players, agent.table.big_blind, agent.table.straddles) == (3, 10, ())
    (told,) = (str(each.message) for each in recwarn if "left out" in str(each.message))
    reasons = ("4 of 6", "1 read before", "1 of another betting", "1 with another number")
    assert all(reason in told for reason in reasons), told
