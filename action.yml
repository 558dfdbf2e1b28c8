name: memlint
description: Fail a pull request that makes an agent's memory wrong, and upload all findings to code scanning.
branding:
  icon: check-circle
  color: blue

inputs:
  since:
    description: Fail only on what is new since the merge base with this revision. If empty, fail on any error.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: The least severity that fails the step, as error, warning, notice or never.
    default: ""
  config:
    description: A config file to use instead of the repository's own.
    default: ""
  upload-sarif:
    description: Whether to upload to code scanning, which needs the permission `security-events` set to `write`.
    default: "true"
  category:
    description: The category of the upload.
    default: memlint

outputs:
  sarif-file:
    description: The SARIF log of the whole tree.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install memlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps a module in the checked repository from standing in for `venv` or `pip`.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/memlint"
        programs="$RUNNER_TEMP/memlint/bin"
        [ -d "$programs" ] || programs="$RUNNER_TEMP/memlint/Scripts"
        "$programs/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "memlint=$programs/memlint" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check the memory
      shell: bash
      env:
        MEMLINT: ${{ steps.install.outputs.memlint }}
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG: ${{ inputs.config }}
      run: |
        sarif="$RUNNER_TEMP/memlint.sarif"
        rm -f "$sarif"
        status=0
        "$MEMLINT" check --format github --sarif "$sarif" \
          ${SINCE:+"--since=$SINCE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${CONFIG:+"--config=$CONFIG"} || status=$?
        if [ -f "$sarif" ]; then echo "sarif-file=$sarif" >> "$GITHUB_OUTPUT"; fi
        exit "$status"

    - name: Upload to code scanning
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}
