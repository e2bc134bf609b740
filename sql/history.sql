-- One benchmark's values over time, newest first.
-- ratio is a value over the one before it on the same host.
--
--   repo: the repository
--   scenario: a benchmark's name or slug, with * and ? as wildcards
--   source: the harness, likewise
--   runtime: the runtime, likewise
--   metric: the metric, likewise; "typical" is all but tails and spreads
--   host: the class of machine, likewise
--   branch: the branch, likewise; "benchgate query" makes it the base branch
--   releases: true to take in releases, and runs with no branch, as well
--   all: true to include pull-request, dirty and set-aside runs
--   limit: the most rows to give
\if :{?source} \else \set source '*' \endif
\if :{?runtime} \else \set runtime '*' \endif
\if :{?metric} \else \set metric '*' \endif
\if :{?host} \else \set host '*' \endif
\if :{?branch} \else \set branch '*' \endif
\if :{?releases} \else \set releases 'false' \endif
\if :{?all} \else \set all 'false' \endif
\if :{?limit} \else \set limit '50' \endif

SELECT run_at, sha, run_id, source, name, runtime, metric, host, value, unit,
       round((value / nullif(lag(value) OVER comparable, 0))::numeric, 4) AS ratio,
       n, runtime_version, meta ->> 'report_file' AS report_file
FROM benchgate.perf_results
WHERE repo = :'repo' AND (in_baseline OR :'all'::boolean)
  AND benchgate.matches_branch(branch, event, :'branch', :'releases'::boolean)
  AND (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
  AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
  AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
WINDOW comparable AS (PARTITION BY source, name, runtime, metric, host, unit, benchmark_version
                      ORDER BY run_at, run_id, run_attempt)
ORDER BY run_at DESC, run_id DESC, run_attempt DESC, source, name, runtime, metric
LIMIT :'limit'::int;
