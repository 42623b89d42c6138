"""Torch networks as policies, and the files that they are saved in."""
