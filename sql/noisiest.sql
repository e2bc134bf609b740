-- The series that vary most from run to run.
-- noise_percent is the typical change between neighbouring runs, which one step does not inflate.
-- cv_percent is the plain standard deviation over the mean. A series needs three runs.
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
--   limit: the most rows to give
\if :{?scenario} \else \set scenario '*' \endif
\if :{?source} \else \set source '*' \endif
\if :{?runtime} \else \set runtime '*' \endif
\if :{?metric} \else \set metric 'typical' \endif
\if :{?host} \else \set host '*' \endif
\if :{?branch} \else \set branch '*' \endif
\if :{?releases} \else \set releases 'false' \endif
\if :{?runs} \else \set runs '30' \endif
\if :{?limit} \else \set limit '20' \endif

WITH recent AS MATERIALIZED (
    SELECT * FROM benchgate.recent_runs(:'repo', :'branch', :'releases'::boolean, :'runs'::int)
), steps AS (
    SELECT source, name, runtime, metric, host, unit, benchmark_version, value,
           abs(ln(value) - lag(ln(value)) OVER comparable) AS step
    FROM recent, benchgate.run_results(:'repo', id, attempt)
    WHERE better IS NOT NULL AND value > 0
      AND (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
      AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
      AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
    WINDOW comparable AS (PARTITION BY source, name, runtime, metric, host, unit, benchmark_version
                          ORDER BY began_at, run_id, run_attempt)
)
SELECT source, name, runtime, metric, host,
       round(100 * (exp(percentile_cont(0.5) WITHIN GROUP (ORDER BY step)) - 1)::numeric, 2)
           AS noise_percent,
       round(100 * (stddev_samp(value) / avg(value))::numeric, 2) AS cv_percent,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY value) AS median, min(value), max(value), unit,
       count(*) AS runs
FROM steps
GROUP BY source, name, runtime, metric, host, unit, benchmark_version
HAVING count(*) >= 3
ORDER BY noise_percent DESC, cv_percent DESC, source, name, runtime, metric, host
LIMIT :'limit'::int;
