name: fuzz
on:
  pull_request:
  schedule:
    - cron: "0 2 * * *" # A batch.
    - cron: "0 9 * * *" # Pruning.
permissions:
  actions: read # The corpus is an artifact of earlier runs.
  contents: read
jobs:
  clusterfuzzlite:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    env:
      MODE: ${{ github.event_name == 'pull_request' && 'code-change' || github.event.schedule == '0 2 * * *' && 'batch' || 'prune' }}
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address
          github-token: ${{ github.token }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: ${{ env.MODE }}
          # For all harnesses together.
          fuzz-seconds: ${{ env.MODE == 'batch' && 14400 || 600 }}
          sanitizer: address
          github-token: ${{ github.token }}
