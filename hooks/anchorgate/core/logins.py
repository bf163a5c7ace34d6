"""Normalization of GitHub logins."""

APP_PREFIX = "app/"
BOT_SUFFIX = "[bot]"


def normalize_login(login: str) -> str:
    """Return `login` in the REST API's form: no whitespace or `@`, and `NAME[bot]` for gh's `app/NAME`."""
    login = login.strip().removeprefix("@")
    if login.lower().startswith(APP_PREFIX):
        return login[len(APP_PREFIX) :].removesuffix(BOT_SUFFIX) + BOT_SUFFIX
    return login


def is_bot_login(login: str) -> bool:
    """Return whether the normalized `login` belongs to a GitHub App."""
    return login.endswith(BOT_SUFFIX)
