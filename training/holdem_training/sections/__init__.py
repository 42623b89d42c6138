"""The sections of a training config, and the kinds of value that they hold."""
