"""Tournaments: round-robins in duplicate, and repeated freeze-outs."""
