"""Errors for input that cannot be checked."""


class CannotCheck(Exception):  # noqa: N818 - the name is part of the public API.
    """The input cannot be checked, so the command exits with code 2. `message` names the cause."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        return self.format_with_path(self.path)

    def format_with_path(self, path: str | None) -> str:
        """Return `path:line: message`, without the parts that are not known."""
        if not path:
            return self.message
        if self.line:
            return f"{path}:{self.line}: {self.message}"
        return f"{path}: {self.message}"


class MissingFileError(CannotCheck):
    """`path` does not exist. A gate converts this to a finding if a spec or a binding names the file."""

    def __init__(self, path: str) -> None:
        super().__init__("no such file", path)


class GitError(CannotCheck):
    """git failed, which says nothing about the content of any file."""


class ConfigError(CannotCheck):
    """The config at `path`, or a template that it names, is invalid."""


class InvalidPolicyError(ConfigError):
    """An error in the `kind` table whose description or line may identify a hidden anchor.

    `message` is redacted. The full error is `details`, which only `Report.reveal_errors` publishes.
    """

    def __init__(self, details: ConfigError, kind: str) -> None:
        message = f"the [{kind}] policy or its template is invalid; run `anchorgate template {kind}` for details"
        super().__init__(message, details.path)
        self.details = details
