-- The newest value of each series on each host.
--
--   repo: the repository
--   scenario: a benchmark's name or slug, with * and ? as wildcards
--   source: the harness, likewise
--   runtime: the runtime, likewise
--   metric: the metric, likewise; "typical" is all but tails and spreads
--   host: the class of machine, likewise
--   branch: the branch, likewise; "benchgate query" makes it the base branch
--   releases: true to take in releases, and runs with no branch, as well
--   runs: how many of the newest baseline runs of each workflow to look at
\if :{?scenario} \else \set scenario '*' \endif
\if :{?source} \else \set source '*' \endif
\if :{?runtime} \else \set runtime '*' \endif
\if :{?metric} \else \set metric '*' \endif
\if :{?host} \else \set host '*' \endif
\if :{?branch} \else \set branch '*' \endif
\if :{?releases} \else \set releases 'false' \endif
\if :{?runs} \else \set runs '20' \endif

WITH recent AS MATERIALIZED (
    SELECT * FROM benchgate.recent_runs(:'repo', :'branch', :'releases'::boolean, :'runs'::int)
)
SELECT DISTINCT ON (source, name, runtime, metric, host)
       source, name, runtime, metric, host, value, unit, stddev, n, run_at, sha, run_id
FROM recent, benchgate.run_results(:'repo', id, attempt)
WHERE (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
  AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
  AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
ORDER BY source, name, runtime, metric, host, began_at DESC, run_attempt DESC;
