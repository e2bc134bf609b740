# Builds each change and its base, and compares them as the [suite] in benchgate.ini says.
# It needs no secret, so forks get their verdict too. Make the job "benchmarks" required.
name: benchgate
on:
  push: { branches: [main] }
  pull_request:
  merge_group:
permissions: { contents: read, statuses: write, pull-requests: write }

jobs:
  benchmarks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: check
