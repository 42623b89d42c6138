"""Finds a memory that would spoil a result: before play (spot_check.py), and after (repeats.py)."""
