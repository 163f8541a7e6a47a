"""The panels of the Proximity page."""
