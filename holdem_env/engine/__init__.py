"""The rules of the game: small compiled functions over one NumPy record a table."""
