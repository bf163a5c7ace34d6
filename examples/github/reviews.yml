# Save as .github/workflows/reviews.yml.
# The job has a name of its own, so that a good review cannot stand in for the pull request's required check.
name: anchorgate reviews

on:
  pull_request_review:
    types: [submitted, edited, dismissed]

permissions: {}

jobs:
  review:
    name: anchorgate review
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read # For the live review. `args: ci --comment` needs write.
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      # Replace the owner and the commit with those of your copy of anchorgate.
      - uses: OWNER/anchorgate@0000000000000000000000000000000000000000
