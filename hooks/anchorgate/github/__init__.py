"""The GitHub API client and the operations on pull requests and reviews."""
