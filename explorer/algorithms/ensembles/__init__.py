"""Many trees together: bagging, boosting, the random forest and its diagnostics."""
