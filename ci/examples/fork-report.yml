# Has the secrets, and never runs the pull request's code. It works once it is on the default
# branch. Make the commit status "benchgate" required.
name: benchmark verdict
on:
  workflow_run:
    workflows: [benchmarks]
    types: [completed]
permissions: { actions: write, contents: read, statuses: write, pull-requests: write }

jobs:
  report:
    if: github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      # Outside the checkout, where the artifact could replace the policy.
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: rows-${{ github.event.workflow_run.run_attempt }}
          path: ${{ runner.temp }}/first
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - id: gate
        uses: OWNER/benchgate/ci/action@v1
        with:
          db: ${{ secrets.BENCHGATE_DB }}
          results: ${{ runner.temp }}/first

      # It waits, because a run that this token starts may raise no event of its own.
      - id: again
        name: Measure again on a fresh runner
        if: steps.gate.outputs.verdict == 'inconclusive' && github.event.workflow_run.run_attempt == 1
        timeout-minutes: 120
        run: |
          gh run rerun "$RUN"
          until [ "$(gh run view "$RUN" --json attempt --jq .attempt)" -gt 1 ]; do sleep 5; done
          gh run watch "$RUN" --exit-status --interval 60 > /dev/null
        env:
          GH_TOKEN: ${{ github.token }}
          RUN: ${{ github.event.workflow_run.id }}
      - if: steps.again.outcome == 'success'
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: rows-2
          path: ${{ runner.temp }}/second
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - id: settle
        if: steps.again.outcome == 'success'
        uses: OWNER/benchgate/ci/action@v1
        with:
          db: ${{ secrets.BENCHGATE_DB }}
          results: ${{ runner.temp }}/second
          attempt: 2
          strict: true
      - if: >-
          (failure() || cancelled()) && steps.gate.outputs.verdict == 'inconclusive' &&
          steps.settle.outputs.verdict == ''
        uses: OWNER/benchgate/ci/action@v1
        with:
          mode: give-up
