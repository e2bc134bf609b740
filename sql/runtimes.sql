-- Runtimes side by side, from the newest run that has several.
-- times_best is how many times worse than the best a runtime is, for a throughput too.
-- caveat is the harness's reason, if it has one, not to compare that runtime with the others.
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
\if :{?metric} \else \set metric 'typical' \endif
\if :{?host} \else \set host '*' \endif
\if :{?branch} \else \set branch '*' \endif
\if :{?releases} \else \set releases 'false' \endif
\if :{?runs} \else \set runs '20' \endif

WITH recent AS MATERIALIZED (
    SELECT * FROM benchgate.recent_runs(:'repo', :'branch', :'releases'::boolean, :'runs'::int)
), rivals AS (
    SELECT source, name, metric, host, runtime, runtime_version, value, unit, sha, run_id,
           run_attempt, began_at, meta ->> 'caveat' AS caveat,
           count(*) OVER together AS runtime_count,
           CASE better WHEN 'lower' THEN value / nullif(min(value) OVER together, 0)
                       ELSE max(value) OVER together / nullif(value, 0) END AS times_best
    FROM recent, benchgate.run_results(:'repo', id, attempt)
    WHERE better IS NOT NULL
      AND (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
      AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
      AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
    WINDOW together AS (PARTITION BY run_id, run_attempt, source, name, metric, host, unit)
), ranked AS (
    SELECT *, rank() OVER (PARTITION BY source, name, metric, host
                           ORDER BY began_at DESC, run_id DESC, run_attempt DESC) AS age
    FROM rivals WHERE runtime_count > 1
)
SELECT source, name, metric, host, runtime, runtime_version, value, unit,
       round(times_best::numeric, 4) AS times_best, sha, run_id, caveat
FROM ranked WHERE age = 1
ORDER BY source, name, metric, host, times_best, runtime;
