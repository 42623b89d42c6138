"""What agents read from an observation: the features, and the `equity` baseline's estimate."""
