"""One decision tree: its type, how it grows and how rows travel down it."""
