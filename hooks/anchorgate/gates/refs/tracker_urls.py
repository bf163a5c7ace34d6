"""Recognizes the URL of a ticket."""

import re

JOURNAL_VOLUME = r"(?i)\bvol(?:ume|\.)?[ /]?\d+"
TICKET_DIRECTORY = (
    r"issues?|pulls?|pull-?requests?|merge[_-]requests|discussions|tickets?|\+?bugs?|work_?items?|epics"
    r"|feature-requests|support-requests"
)
# The most common shape is first, so that most runs compile no other.
TRACKER_URL_SHAPES = (
    # A number in a directory of tickets.
    rf"(?i:/(?:{TICKET_DIRECTORY})(?:/?#issue|/show|/view|/edit)?/\d+\b)",
    r"/_workitems/edit/\d|/(?:issue|pull_request|PR)\d|/p/[^/]+/patches/\d|/story/show/\d|/tktview[/?]",
    # A key, or Gitee's alphanumeric id.
    r"/(?:browse|issues?)/[A-Z][A-Z0-9_]*-\d|selectedIssue=|/issues/I[0-9A-Z]{4,6}\b",
    # An id in the query.
    r"(?i:(?:(?<![a-z])(?:bug|issue|tracker|ticket|mantis|workitem)|bugs\.)[^?]{0,60}\?(?:\S*[&;])?"
    r"(?:a?id|bug|bug_?id|item_id|task_id|pr)=(?:JDK-)?\d)",
    r"/bugs/(?:index\.php)?\?\d",
    # A host that has only tickets.
    r"\b(?:(?:cr|dart|sk|angle|fx)bug\.(?:com|dev)|bugzil\.la|webkit\.org/b|b\.android\.com|pad\.lv"
    r"|(?:(?:deb)?bugs|bugzilla|issues|issuetracker|openradar)\.[a-z.-]+)/(?:[a-z0-9]+/)?\d",
    r"shortcut\.com/[^/]+/story/\d|app\.asana\.com/\d/\d|app\.clickup\.com/t/|\b(?:phab\w*|dev\w*)\.[a-z.-]+/T\d+\b",
    r"developercommunity\.visualstudio\.com/(?:t|content/problem)/|\btodo\.sr\.ht/~[^/]+/[^/]+/\d",
)


def is_tracker_url(url: str) -> bool:
    return any(re.search(shape, url) for shape in TRACKER_URL_SHAPES) and not re.search(JOURNAL_VOLUME, url)
