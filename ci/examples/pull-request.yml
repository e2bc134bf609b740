# Make the commit status "benchgate" required.
name: benchmarks
on:
  push: { branches: [main] }
  pull_request:
  merge_group:
permissions: { contents: read, statuses: write, pull-requests: write }

jobs:
  measure:
    runs-on: ubuntu-24.04
    outputs:
      verdict: ${{ steps.gate.outputs.verdict }}
    steps:
      - uses: actions/checkout@v5
      - run: ./bench > results.json
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json

  measure-again: # on a fresh runner, to confirm or clear a suspect
    needs: measure
    if: needs.measure.outputs.verdict == 'inconclusive'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: ./bench > results.json
      - uses: OWNER/benchgate/ci/action@v1
        with:
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
          repeat: 2
