name: nightly
on:
  schedule:
    - cron: "0 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      checks: ${{ steps.list.outputs.checks }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        run: echo "checks=$(ci/nightly --list | jq --raw-input . | jq --slurp --compact-output .)" >>"$GITHUB_OUTPUT"
  # Each check has a job of its own, since together they take longer than a job may.
  check:
    needs: list
    strategy:
      fail-fast: false
      matrix:
        check: ${{ fromJSON(needs.list.outputs.checks) }}
    runs-on: ubuntu-latest
    container:
      image: gcc:16
      options: --privileged
    timeout-minutes: 300
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git pipx && pipx install --global cmake==4.4.4
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
      - run: ci/nightly ${{ matrix.check }}
