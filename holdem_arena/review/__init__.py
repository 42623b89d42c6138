"""A review of played hands: what each of a player's decisions cost, by the solver."""
