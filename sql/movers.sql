-- The series that changed most over the recent runs.
-- before and after are the medians of a series' first and last five runs, or of its two halves.
-- change is "same" within 5%, the gate's usual smallest change.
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
), placed AS (
    SELECT source, name, runtime, metric, host, unit, benchmark_version, better, value, sha,
           row_number() OVER in_order AS place, count(*) OVER comparable AS runs
    FROM recent, benchgate.run_results(:'repo', id, attempt)
    WHERE better IS NOT NULL
      AND (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
      AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
      AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
    WINDOW comparable AS (PARTITION BY source, name, runtime, metric, host, unit, benchmark_version),
           in_order AS (comparable ORDER BY began_at, run_id, run_attempt)
), ends AS (
    SELECT source, name, runtime, metric, host, unit, max(better) AS better, runs,
           percentile_cont(0.5) WITHIN GROUP (ORDER BY value)
               FILTER (WHERE place <= least(5, runs / 2)) AS before,
           percentile_cont(0.5) WITHIN GROUP (ORDER BY value)
               FILTER (WHERE place > runs - least(5, runs / 2)) AS after,
           min(sha) FILTER (WHERE place = 1) AS first_sha,
           min(sha) FILTER (WHERE place = runs) AS last_sha
    FROM placed
    GROUP BY source, name, runtime, metric, host, unit, benchmark_version, runs
)
SELECT source, name, runtime, metric, host, before, after, unit,
       round((after / nullif(before, 0))::numeric, 4) AS ratio,
       benchgate.change(better, before, after) AS change, first_sha, last_sha, runs
FROM ends WHERE before <> after
-- A move from or to zero has no ratio, and is the biggest of all.
ORDER BY abs(ln(nullif(abs(after / nullif(before, 0)), 0))) DESC NULLS FIRST,
         source, name, runtime, metric, host
LIMIT :'limit'::int;
