"""Runs tasks in other processes: on this machine's cores, or on Ray."""
