"""The `holdem` command and the browser table."""
