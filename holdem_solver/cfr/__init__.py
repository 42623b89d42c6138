"""Discounted CFR on the flat arrays: the kernels of one walk, and the iterations."""
