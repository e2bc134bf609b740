# One verdict over several jobs. Make the commit status "benchgate" required.
# A fork cannot post it: the job "gate" gives a fork's verdict, by measuring its base too.
name: benchmarks
on:
  push: { branches: [main] }
  pull_request:
  merge_group:
permissions: { contents: read, statuses: write, pull-requests: write }

jobs:
  measure:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        compiler: [gcc, clang]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
        env:
          CC: ${{ matrix.compiler }}
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: upload
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
          variant: ${{ matrix.compiler }}

  gate: # also after a job has crashed, so that the verdict names it
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    outputs:
      verdict: ${{ steps.gate.outputs.verdict }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: gate
          db: ${{ secrets.BENCHGATE_DB }}
          run: ./bench

  measure-again:
    needs: gate
    if: ${{ !cancelled() && needs.gate.result == 'success' && needs.gate.outputs.verdict == 'inconclusive' }}
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        compiler: [gcc, clang]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
        env:
          CC: ${{ matrix.compiler }}
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: upload
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
          variant: ${{ matrix.compiler }}
          repeat: 2

  settle:
    needs: [gate, measure-again]
    if: ${{ !cancelled() && needs.measure-again.result != 'skipped' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: gate
          db: ${{ secrets.BENCHGATE_DB }}
          strict: true
      - if: >-
          failure() && steps.gate.outputs.verdict != 'fail' &&
          (steps.gate.outputs.verdict == '' || needs.measure-again.result != 'success')
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: give-up
