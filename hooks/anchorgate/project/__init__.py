"""Per-run caches of parsed files, parallel execution and progress display."""
