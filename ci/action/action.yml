name: benchgate
description: Fail a change that makes benchmarks slower, and keep their history in Postgres.

inputs:
  mode:
    description: >-
      check (build and measure the change and its base here; needs no database);
      upload-and-gate; upload; gate (what other jobs uploaded); read-only (judge the results
      without storing them); save (write them as rows for another job, with no database);
      site (write the history as pages); or
      give-up (fail a pending status, after the job that was to settle it has crashed).
    default: upload-and-gate
  results:
    description: Files, folders or patterns of harness output, one on each line.
  suite:
    description: For check, the suites of benchgate.ini to run, one on each line. Without it, all.
  base:
    description: The branch or commit to compare with, if it is not the event's.
  build:
    description: For check, the command that builds a checkout; goes with the input run.
  run:
    description: >-
      For check, the command to measure in place of benchgate.ini's suites. A fork's pull request,
      which gets no database, is checked by it in the modes that gate.
  only:
    description: For check, the same command for some benchmarks, with {regex} or {names}.
  output:
    description: For check, the file or folder that the command writes.
  measure:
    description: For check, auto, output, wall, cpu or instructions.
  time-limit:
    description: For check, the seconds that a suite's rounds may take.
  html:
    description: For check, a file to write the report to as a page.
  site:
    description: For the mode site, the folder to write to.
    default: benchmark-site
  db:
    description: The database's URL. Without it, BENCHGATE_DB or SUPABASE_URL is used.
  token:
    description: The token that reads history and posts the verdict.
    default: ${{ github.token }}
  context:
    description: Names the status, the check run and the comment. Without it, benchgate.
  check:
    description: true posts a check run in place of a commit status.
    default: "false"
  strict:
    description: >-
      true fails the step on an inconclusive verdict, or when there is no baseline. Unless it is
      false, an inconclusive verdict after a second measurement fails the step too.
  variant:
    description: Names this matrix job or suite. The step then judges only its results.
  repeat:
    description: Numbers another measurement within one run; 2 for the second.
  attempt:
    description: The attempt that measured, where it is not the one that the event names.
  source:
    description: The harness, if the results must be from that one.
  host:
    description: The class of machine that measured, if it is not this one.
  runtime:
    description: What ran the benchmarks.
  benchmark-version:
    description: The suite's version. A new one starts new series.
  artifact:
    description: The name of the artifact that another step uploads the results as.
  keep-report:
    description: true stores the result files in the database too, with any secrets in them.
  regressions:
    description: >-
      After a push was stored, true looks for lasting regressions on the base branch and announces
      each on the pull request that brought it.
    default: "true"
  webhook:
    description: A URL that hears of those regressions too.
  config:
    description: The policy file, if it is not benchgate.ini.
  working-directory:
    description: Where to run.
    default: .
  binary:
    description: A benchgate that is installed already. Without it, one is built and cached.

outputs:
  verdict:
    description: pass, fail, inconclusive or no-baseline.
    value: ${{ steps.run.outputs.verdict }}
  summary:
    description: The verdict in a sentence.
    value: ${{ steps.run.outputs.summary }}
  regressed:
    description: How many series regressed.
    value: ${{ steps.run.outputs.regressed }}
  suspect:
    description: How many series need another measurement.
    value: ${{ steps.run.outputs.suspect }}
  compared:
    description: How many series were compared with a baseline.
    value: ${{ steps.run.outputs.compared }}
  total:
    description: How many series there are.
    value: ${{ steps.run.outputs.total }}
  rows:
    description: The folder that the mode save wrote to.
    value: ${{ steps.run.outputs.rows }}

runs:
  using: composite
  steps:
    - id: locate
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/locate"'
    - id: cache
      if: steps.locate.outputs.installed == 'false'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}
    - id: install
      if: steps.locate.outputs.installed == 'false'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install"'
      env:
        FOLDER: ${{ steps.locate.outputs.folder }}
    # Saved now, because a job that the verdict fails saves nothing at its end.
    - if: steps.install.outputs.built == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}
    - id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        INPUT_BINARY: ${{ inputs.binary || format('{0}/benchgate', steps.locate.outputs.folder) }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_MEASURE: ${{ inputs.measure }}
        INPUT_TIME_LIMIT: ${{ inputs.time-limit }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_SITE: ${{ inputs.site }}
        INPUT_DB: ${{ inputs.db }}
        INPUT_CONTEXT: ${{ inputs.context }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_REPEAT: ${{ inputs.repeat }}
        INPUT_ATTEMPT: ${{ inputs.attempt }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_RUNTIME: ${{ inputs.runtime }}
        INPUT_BENCHMARK_VERSION: ${{ inputs.benchmark-version }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_KEEP_REPORT: ${{ inputs.keep-report }}
        INPUT_REGRESSIONS: ${{ inputs.regressions }}
        INPUT_WEBHOOK: ${{ inputs.webhook }}
        INPUT_CONFIG: ${{ inputs.config }}
