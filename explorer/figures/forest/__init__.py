"""Ensembles and their diagnostics."""
