"""Trees, forests and their diagnostics: pure, deterministic, and free of files and drawing."""
