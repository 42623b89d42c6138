"""How agents learn: self-play, and Stable-Baselines3."""
