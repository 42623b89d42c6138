"""Range play: asking any agent about every holding, and following its range along a hand."""
