"""The pre-tool hook: extracts the PR and review bodies that an agent's tool call would post."""
