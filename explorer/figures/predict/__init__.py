"""One row's prediction, and rows ranked by their scores."""
