# Judges each change by the stored history. Make both jobs required: a skipped one counts as passed.
# The commit status "benchgate" will do in their place, if no pull request comes from a fork.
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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
          run: ./bench # for a fork, which gets no database: its base is measured too

  measure-again: # on a fresh runner, to confirm or clear a suspect
    needs: measure
    if: needs.measure.outputs.verdict == 'inconclusive'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
          repeat: 2
      - if: ${{ (failure() || cancelled()) && steps.gate.outputs.verdict == '' }}
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: give-up
