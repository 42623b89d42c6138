"""The standard algorithms, one file each. Copy one to start your own."""
