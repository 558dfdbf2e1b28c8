name: Memory housekeeping
on:
  schedule:
    - cron: "17 3 * * *"
permissions:
  contents: write
concurrency: housekeeping
jobs:
  housekeeping:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: pipx install git+https://github.com/OWNER/memlint@REVISION
      - run: memlint fix --housekeeping --select openclaw-old-notes --report >> "$GITHUB_STEP_SUMMARY"
      - run: |
          git add --all
          git diff --cached --quiet && exit 0
          git -c user.name=memlint -c user.email=memlint@example.com commit --message "Tidy the memory"
          git push
