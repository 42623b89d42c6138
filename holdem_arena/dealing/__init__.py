"""Plays a match's hands: many policies' at once (together.py), or hand by hand (in_turn.py)."""
