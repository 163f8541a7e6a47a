"""What pruning cut, why, and to what effect."""
