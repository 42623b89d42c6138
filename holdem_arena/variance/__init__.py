"""Kernels that play hands and take the luck out of their results. docs/arena.md has the method."""
