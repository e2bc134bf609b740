# Keeps a history and gates nothing. Nightly runs teach the gate how noisy each benchmark is.
name: benchmark history
on:
  push: { branches: [main] }
  release: { types: [published] }
  schedule: [cron: "17 3 * * *"]
  workflow_dispatch:
permissions: { contents: read }

jobs:
  measure:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: ./bench > results.json
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: upload
          db: ${{ secrets.BENCHGATE_DB }}
          results: results.json
      # While the database is down, the rows are saved to a file that a later ingest takes.
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: unsent-rows
          path: benchgate-unsent-*
          if-no-files-found: ignore
