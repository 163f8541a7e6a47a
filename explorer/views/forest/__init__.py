"""The settings and panels of the Forest page."""
