name: memlint
description: Fail a pull request that makes an agent's memory wrong, and upload all findings to code scanning.
branding:
  icon: check-circle
  color: blue

inputs:
  since:
    description: >-
      Fail only on what is new since the merge base with this revision. If empty, fail on any error.
      A pull request's base stands for the first parent of its merge commit.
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
    description: The SARIF log of the whole tree. Empty if the checkout lacks history, without which the log would be wrong.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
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

    - id: history
      name: Fetch the history
      shell: bash
      env:
        GIT_TERMINAL_PROMPT: "0"
        SINCE: ${{ inputs.since }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" 2>/dev/null; }
        is_shallow() { [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" != false ]; }
        lacks_objects() {
          git config --get-regexp '^remote\..*\.promisor$' >/dev/null &&
            [ "$(git rev-list --objects --missing=print --quiet HEAD | head -c 1)" = '?' ]
        }

        if is_shallow; then
          git fetch --quiet --unshallow --no-recurse-submodules origin '+refs/heads/*:refs/remotes/origin/*' || true
        fi
        remedy=
        if is_shallow; then
          remedy='Set `fetch-depth: 0` on actions/checkout.'
        elif lacks_objects; then
          remedy='Remove `filter` and `sparse-checkout` from actions/checkout.'
        fi

        # The event's base can be older than the commit that GitHub merged the pull request into.
        parent=
        if [ -n "$SINCE" ] && [ "$SINCE" = "$PULL_BASE" ]; then
          if [ "$(commit HEAD^2)" = "$PULL_HEAD" ]; then
            parent=$(commit HEAD^1)
          elif [[ $GITHUB_REF == refs/pull/*/merge ]]; then
            commit "$GITHUB_SHA" >/dev/null || git fetch --quiet --no-recurse-submodules origin "$GITHUB_SHA" || true
            parent=$(commit "$GITHUB_SHA^1") || true
          fi
        fi

        if [ -n "$SINCE" ] && is_shallow && ! git merge-base --end-of-options "${parent:-$SINCE}" HEAD &>/dev/null; then
          problem="memlint could not fetch the commit to compare with. $remedy"
          echo "::error title=memlint::$problem"
          echo "$problem" >> "$GITHUB_STEP_SUMMARY"
          exit 2
        elif [ -n "$remedy" ]; then
          problem="The checkout lacks history, so memlint sees less and uploads nothing. $remedy"
          echo "::warning title=memlint::$problem"
          echo "$problem" >> "$GITHUB_STEP_SUMMARY"
        else
          echo "is-whole=true" >> "$GITHUB_OUTPUT"
        fi
        echo "parent=$parent" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check the memory
      shell: bash
      env:
        MEMLINT: ${{ steps.install.outputs.memlint }}
        SINCE: ${{ steps.history.outputs.parent || inputs.since }}
        HAS_HISTORY: ${{ steps.history.outputs.is-whole }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG: ${{ inputs.config }}
      run: |
        sarif="$RUNNER_TEMP/memlint.sarif"
        rm -f "$sarif"
        check() { "$MEMLINT" check "$@" ${SINCE:+"--since=$SINCE"} ${CONFIG:+"--config=$CONFIG"}; }
        status=0
        check --format github ${HAS_HISTORY:+"--sarif=$sarif"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} || status=$?
        if [ -f "$sarif" ]; then echo "sarif-file=$sarif" >> "$GITHUB_OUTPUT"; fi

        # GitHub drops a summary of over 1 MiB.
        first_bytes() { LC_ALL=C awk -v most="$1" '(size += length + 1) <= most; END { if (size > most) print "\n(cut)" }'; }
        case $status in 0) verdict=passed ;; 1) verdict=failed ;; *) verdict="could not run" ;; esac
        {
          printf '## memlint %s\n\n' "$verdict"
          # Indented, the quoted text is code to Markdown.
          check --format text 2>&1 | sed 's/^/    /' | first_bytes 200000 || true
          if [ "$status" -le 1 ]; then
            printf '\n<details><summary>The audit of all memory</summary>\n\n'
            "$MEMLINT" report ${CONFIG:+"--config=$CONFIG"} 2>/dev/null | first_bytes 700000 || true
            printf '\n</details>\n'
          fi
        } >> "$GITHUB_STEP_SUMMARY"
        exit "$status"

    - id: upload
      name: Upload to code scanning
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - id: refusal
      name: Explain the failed upload
      if: ${{ !cancelled() && steps.upload.outcome == 'failure' }}
      shell: bash
      env:
        IS_FORK: ${{ github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository }}
      run: |
        if [ "$IS_FORK" = true ]; then
          cause="This pull request comes from a fork, whose token may not write there."
        else
          cause='Most likely it is off for this repository, or the job lacks the permission `security-events: write`.'
          cause+=' Set `upload-sarif: false` to do without it.'
        fi
        problem="Code scanning did not take the findings, so the check alone decides. $cause"
        echo "::warning title=memlint::$problem"
        echo "$problem" >> "$GITHUB_STEP_SUMMARY"
