"""Search at the table: the agent, the subgames that it solves, and the bets in their trees."""
