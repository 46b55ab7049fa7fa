"""Fits the network that finds ragged rails."""
