"""A person at the table: the session, its opponents, and hands told step by step."""
