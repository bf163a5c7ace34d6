# Each subcommand stands in `entry`, because a user's `args` replace the manifest's.
# `stages` keeps the hooks away from commit-msg, where they would be handed the message file.

- id: anchorgate
  name: anchorgate
  description: Runs every file gate on the change, in one process.
  entry: anchorgate preflight --hook
  always_run: true
  pass_filenames: false
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: openapi
  name: OpenAPI specs are valid
  entry: anchorgate openapi --hook
  # Deleting a file that a spec refers to passes no file name.
  always_run: true
  files: (?i)\.(ya?ml|json)$
  language: python
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: enum-lockstep
  name: Enums match their source
  entry: anchorgate lockstep
  always_run: true
  pass_filenames: false
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: breaking-changes
  name: Spec changes break no client
  entry: anchorgate breaking --hook
  always_run: true
  pass_filenames: false
  language: python
  # A commit message can accept a break, and none exists yet at pre-commit.
  stages: [pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: ticket-refs
  name: Comments cite no tickets
  entry: anchorgate refs --hook
  types: [text]
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: new-ticket-refs
  name: Added comments cite no tickets
  entry: anchorgate refs --new --hook
  types: [text]
  language: python
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: pr-body
  name: PR body drafts follow the template
  entry: anchorgate pr-body --hook
  files: (?i)pr-body[^/]*\.md$
  exclude: (?i)(^|[/_.-])templates?[/_.-]
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: review-body
  name: Review drafts follow the template
  entry: anchorgate review-body --hook
  files: (?i)review-body[^/]*\.md$
  exclude: (?i)(^|[/_.-])templates?[/_.-]
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
