"""Play: a hand, its views, actions and events, hands in a row, and what an agent is."""
