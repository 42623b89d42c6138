"""Version 2 of the features: more about the cards and the bets, and alike at any table size."""
