"""The settings and panels of the Ensembles page."""
