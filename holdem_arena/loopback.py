"""The address at which the arena listens unless told otherwise: only this machine can reach it."""

LOOPBACK = "127.0.0.1"
