"""Fetching a merge request from the GitLab API. Imported lazily, because `urllib.request` is slow to import."""

import json
import os
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from anchorgate.core.errors import CannotCheck
from anchorgate.github.payload import Payload

TIMEOUT_SECONDS = 60
ACCESS_DENIED_STATUSES = (401, 403, 404)


def fetch_merge_request(url: str, token_variable: str, token_header: str) -> Payload | None:
    """GET `url` with the value of `token_variable` in `token_header`. Return None if CI_JOB_TOKEN is denied access."""
    try:
        request = Request(url)
        request.add_unredirected_header(token_header, os.environ[token_variable].strip())
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return Payload(json.load(response), "the GitLab API response")
    except HTTPError as error:
        # Older versions of GitLab do not allow a job token to read merge requests.
        if error.code in ACCESS_DENIED_STATUSES and token_variable == "CI_JOB_TOKEN":
            return None
        cause = f"HTTP {error.code} {error.reason}"
    except (OSError, HTTPException) as error:
        cause = str(getattr(error, "reason", error))
    except json.JSONDecodeError:
        cause = "the response is not JSON"
    except ValueError:  # Its message may contain the token.
        cause = "the token or CI_API_V4_URL is malformed"
    raise CannotCheck(f"cannot read the merge request from GitLab with {token_variable}: {cause}")
