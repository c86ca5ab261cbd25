name: nightly
on:
  schedule:
    - cron: "0 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  nightly:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged
    timeout-minutes: 300
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
      - run: ci/nightly
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs
          path: build/nightly/*.log
