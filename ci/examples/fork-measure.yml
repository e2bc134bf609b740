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
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
      - run: ./bench > results.json
      - id: save
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: save
          results: results.json
      - uses: actions/upload-artifact@v4
        with:
          name: rows-${{ github.run_attempt }}
          path: ${{ steps.save.outputs.rows }}
