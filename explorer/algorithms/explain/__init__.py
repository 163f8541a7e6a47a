"""Putting a grown model to work: one row's prediction, rules, rankings and new files."""
