"""Runs the gates for a GitHub Actions or GitLab CI event."""
