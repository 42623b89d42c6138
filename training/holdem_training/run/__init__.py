"""A training run: its folder, logs and evaluations, whatever the algorithm."""
