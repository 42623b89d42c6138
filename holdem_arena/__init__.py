"""Who is better: matches, tournaments and exploitability."""
