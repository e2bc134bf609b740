# Runs the pull request's code, with no secret. fork-report.yml stores and judges the results.
name: benchmarks
on:
  push: { branches: [main] }
  pull_request:
  merge_group:
permissions: { contents: read }

jobs:
  measure:
    runs-on: ubuntu-24.04
    steps:
      # The head and not the test merge, which the workflow_run event does not name.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
      - run: ./bench > results.json
      - id: save
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: save
          results: results.json
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: rows-${{ github.run_attempt }}
          path: ${{ steps.save.outputs.rows }}
