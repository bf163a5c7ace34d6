"""Conventions of GitLab merge requests."""


def has_draft_title(title: str) -> bool:
    """Return whether `title` has a prefix that makes a merge request a draft."""
    return title.lstrip().lower().startswith(("draft:", "[draft]", "(draft)"))
