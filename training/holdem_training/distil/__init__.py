"""Distillation: teaches a network what search, with that network as its blueprint, plays."""
