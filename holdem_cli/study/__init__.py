"""What an agent would do in a given spot: `holdem ask`, `holdem chart` and the hint."""
