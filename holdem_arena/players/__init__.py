"""Agents as the arena seats them.

Every way of dealing hands asks a `Player` (player.py). `seat_agent` makes one that is trusted: it
runs in this process, and by default its mistakes end the match (trusted.py). A `GuardedPlayer`
(guard.py) has a time bank (clock.py), and checks or folds at a fault (faults.py). It reaches its
agent by a link: in another process (process.py and host.py, or interactive.py for `holdem play`),
in a thread (thread.py) or over ACPC (acpc/links.py).
"""
