"""`evaluate`: one scorecard of an agent, which papers can cite."""
