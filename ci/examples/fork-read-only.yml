# Gates pull requests from forks, with no secret, and stores nothing. Use it beside push.yml.
# A fork cannot post a status, so make both jobs required: a skipped job counts as passed.
name: benchmarks
on:
  pull_request:
  merge_group:
permissions: { contents: read, pull-requests: read }
env:
  # Anyone can read this. It must name a role that can only read.
  BENCHGATE_DB: postgresql://READER:PASSWORD@HOST/DATABASE

jobs:
  measure:
    runs-on: ubuntu-24.04
    outputs:
      verdict: ${{ steps.gate.outputs.verdict }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
      - id: save
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: save
          results: results.json
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: first-rows
          path: ${{ steps.save.outputs.rows }}
          overwrite: true
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: read-only
          results: ${{ steps.save.outputs.rows }}

  measure-again:
    needs: measure
    if: needs.measure.outputs.verdict == 'inconclusive'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: ./bench > results.json
      - id: save
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: save
          results: results.json
          repeat: 2
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: first-rows
          path: ${{ steps.save.outputs.rows }}
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: read-only
          results: ${{ steps.save.outputs.rows }}
          strict: true
