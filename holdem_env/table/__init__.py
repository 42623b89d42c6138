"""What defines a table: its settings, the presets, game files and raise sizes."""
