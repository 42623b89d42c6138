"""Who plays: the baselines, networks, saved agents and the shipped agents."""
