"""What is wrong with a table, or would flatter the scores of a model grown on it."""
