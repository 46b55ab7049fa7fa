"""Trains the network behind `noise voice`. See ../README.md."""
