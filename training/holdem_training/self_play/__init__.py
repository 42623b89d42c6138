"""Our trainer. Start at `SelfPlay.iterate` in loop.py, which calls all the rest."""
