# One verdict over several jobs. Make the commit status "benchgate" required.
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
      - uses: actions/checkout@v5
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
      - uses: actions/checkout@v5
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: gate
          db: ${{ secrets.BENCHGATE_DB }}

  measure-again:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.verdict == 'inconclusive' }}
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        compiler: [gcc, clang]
    steps:
      - uses: actions/checkout@v5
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
    if: ${{ !cancelled() && needs.gate.outputs.verdict == 'inconclusive' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: gate
          db: ${{ secrets.BENCHGATE_DB }}
          strict: true
