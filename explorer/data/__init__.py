"""From bytes to a typed table; bundled samples and generated tables."""
