"""Bodies that are valid under the built-in policies."""

GOOD_PR = """\
Retries a failed upload twice before giving up.

Resolves #12

Evidence: the new unit test fails without the change.

Authored by a coding agent.

## Deltas

None.

## Test Evidence

Ran `pytest tests/upload`: 14 passed.

## Post-Merge Validation

Watch the upload error rate for a day.
"""

GOOD_REVIEW = """\
## Strategic-Fit Decision

Approve: retries belong in the client.

## Depth Floor

Looked for a retry after a partial write and found none.

## Required Actions

None.

## Scores

- [ARCH_ALIGNMENT]: 90 - follows the client's other policies
- [CONTENT_COMPLETENESS]: 85 - the limit is documented
- [EXECUTION_QUALITY]: 80 - tested on both paths
- [PRODUCTIVITY]: 100 - delivers the ticket
- [IMPACT]: 60 - uploads fail daily
- [COMPLEXITY]: 20 - one loop
- [EFFORT_PROFILE]: small repair
"""
