# Keeps a history, and tells a pull request if it brought a lasting regression. It gates nothing.
# Nightly runs teach the gate how noisy each benchmark is.
name: benchmark history
on:
  push: { branches: [main] }
  release: { types: [published] }
  schedule: [cron: "17 3 * * *"]
  workflow_dispatch:
permissions: { contents: read, pull-requests: write }

jobs:
  measure:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: upload
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
      # While the database is down, the rows are saved to a file that a later ingest takes.
      - if: failure()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: unsent-rows
          path: benchgate-unsent-*
          if-no-files-found: ignore
