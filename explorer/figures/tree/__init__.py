"""A tree's drawing, and the arithmetic of its nodes."""
