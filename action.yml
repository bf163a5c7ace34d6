name: anchorgate
description: Check PR and review bodies, OpenAPI specs, enum lockstep and ticket references in comments.
branding:
  icon: anchor
  color: blue

inputs:
  args:
    description: The command and its options, split at whitespace, such as `ci --comment`.
    default: ci
  token:
    description: The token that reads the live body. With an empty one, the event's body is checked.
    default: ${{ github.token }}
  working-directory:
    description: The working directory, for a project in a subdirectory of its repository.
    default: .
  python-version:
    description: The Python version to install anchorgate with, or an empty string for the runner's own python3.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      if: inputs.python-version != ''
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # -I and --no-config keep out the checked-out code: a `venv` or `pip` package, or a uv.toml that names an index.
    - id: install
      name: Install anchorgate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        scripts="$RUNNER_TEMP/anchorgate/bin"
        if [ "$RUNNER_OS" = Windows ]; then scripts="$RUNNER_TEMP/anchorgate/Scripts"; fi
        if [ ! -x "$scripts/anchorgate" ]; then
          "${PYTHON:-python3}" -I -m venv "$RUNNER_TEMP/anchorgate"
          "$scripts/python" -I -m pip install --quiet --disable-pip-version-check 'uv>=0.8'
          "$scripts/uv" pip install --quiet --no-config --python "$RUNNER_TEMP/anchorgate" "$GITHUB_ACTION_PATH"
        fi
        echo "command=$scripts/anchorgate" >> "$GITHUB_OUTPUT"

    # This event checks out the base. The pull request's commits are fetched to be read, and never checked out.
    - name: Fetch the pull request
      if: github.event_name == 'pull_request_target'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: |
        git -c credential.helper= -c credential.helper='!gh auth git-credential' \
          fetch --quiet --no-tags --no-recurse-submodules origin "$HEAD_SHA"

    - name: Run anchorgate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ANCHORGATE: ${{ steps.install.outputs.command }}
        ARGS: ${{ inputs.args }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        read -r -a words <<< "${ARGS//$'\n'/ }"
        "$ANCHORGATE" "${words[@]}"
