"""One module a command, each with a function `command` that imports what it needs when run."""
