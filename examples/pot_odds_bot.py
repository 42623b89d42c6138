"""A bot that weighs its equity against the pot odds. Its name is pot_odds_bot.py:PotOddsBot."""

from holdem_env import RaiseTo, View, equity


class PotOddsBot:
    remembers = False  # so a match may deal the same cards again

    def act(self, view: View) -> int | RaiseTo:
        rivals = sum(status in ("active", "all_in") for status in view.status) - 1
        chance = equity([view.hole_cards] + [None] * rivals, view.board, samples=200, seed=0)[0]
        legal = view.legal
        odds = legal.call_amount / (view.pot + legal.call_amount)
        if legal.can_fold and chance < odds + 0.1:
            return 0  # fold
        if legal.raise_to and (chance > 0.6 + odds / 2 or not legal.can_call):
            least, most = legal.raise_to
            return RaiseTo(min(max(max(view.bets) + view.pot * 2 // 3, least), most))
        return 1  # check or call
