"""Five ways to prune a grown tree, and two ways to measure what that gained."""
