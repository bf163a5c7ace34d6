"""Errors with a machine-readable code, for the MCP tools and `anchorgate reviewers`."""

from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_error
from anchorgate.github.client import GhError, JsonObject


class RequestError(CannotCheck):
    """A request cannot be carried out. `title` and `code` are the JSON keys `error` and `code`."""

    def __init__(self, title: str, code: str, message: str) -> None:
        super().__init__(message)
        self.title = title
        self.code = code


def build_missing_argument_error(message: str) -> RequestError:
    return RequestError("Bad Request", "MISSING_ARGUMENTS", message)


def build_invalid_argument_error(message: str) -> RequestError:
    return RequestError("Bad Request", "INVALID_ARGUMENTS", message)


def serialize_error(error: CannotCheck) -> JsonObject:
    """Return `error` as an object with `error`, `code` and `message`, and for a `GhError` also `details`."""
    message = format_error(error)
    if isinstance(error, GhError):
        details = error.stderr or message
        return {"error": "GitHub CLI command failed", "code": "GH_CLI_ERROR", "message": message, "details": details}
    if isinstance(error, RequestError):
        return {"error": error.title, "code": error.code, "message": message}
    return {"error": "Could Not Check", "code": "CANNOT_CHECK", "message": message}
