"""Agents as the arena seats them, in this process or guarded in another."""
