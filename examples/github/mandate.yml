# Save as .github/workflows/mandate.yml. It invites a reviewer from another family to each PR that has waited too long.
name: anchorgate mandate

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: anchorgate-mandate

jobs:
  invite:
    name: invite reviewers
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # To request a reviewer.
    steps:
      # A schedule checks out the default branch, so no PR's own config is read.
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      # Replace the owner and the commit with those of your copy of anchorgate.
      - run: pipx install git+https://github.com/OWNER/anchorgate@0000000000000000000000000000000000000000
      - name: Check each open pull request
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        # Exit 1 only means that a PR still waits. The job fails when one could not be checked.
        run: |
          numbers=$(gh api --paginate 'repos/{owner}/{repo}/pulls' --jq '.[] | select(.draft | not) | .number')
          status=0
          for number in $numbers; do
            anchorgate mandate "$number" --invite || [ $? -eq 1 ] || status=2
          done
          exit "$status"
