"""Keeps what earlier releases pickled loading, though modules move and records change."""
