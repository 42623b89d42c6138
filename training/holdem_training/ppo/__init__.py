"""Our trainer: masked PPO with a critic that sees every player's cards."""
