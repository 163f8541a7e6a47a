"""The panels of the Importance page."""
