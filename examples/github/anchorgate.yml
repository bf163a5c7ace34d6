# Save as .github/workflows/anchorgate.yml, and make the job a required check.
name: anchorgate

on:
  pull_request:
    # Listing types replaces the default three. The others change the body, or whether it is exempt.
    types: [opened, synchronize, reopened, edited, ready_for_review, converted_to_draft, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]

permissions: {}

jobs:
  anchorgate:
    name: anchorgate
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read # For the live body. `args: ci --comment` needs write.
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      # Replace the owner and the commit with those of your copy of anchorgate.
      - uses: OWNER/anchorgate@0000000000000000000000000000000000000000
