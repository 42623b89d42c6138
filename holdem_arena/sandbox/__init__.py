"""The sandbox of a tournament's entrants, on bubblewrap. docs/sandbox.md says what it stops.

An entrant's `Rights` (rights.py) become bubblewrap's arguments (bubblewrap.py) and a filter of
system calls (calls.py). A `Sandbox` (launcher.py) starts its commands so, through inside.py, and
watches their memory, processes and CPU time (usage.py).
"""
