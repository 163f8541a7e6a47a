"""The settings and panels of the Pruning page."""
