-- Benchmarks that failed in the recent runs, and whether they still do.
--
--   repo: the repository
--   scenario: a benchmark's name or slug, with * and ? as wildcards
--   source: the harness, likewise
--   runtime: the runtime, likewise
--   branch: the branch, likewise; "benchgate query" makes it the base branch
--   releases: true to take in releases, and runs with no branch, as well
--   runs: how many of the newest baseline runs of each workflow to look at
\if :{?scenario} \else \set scenario '*' \endif
\if :{?source} \else \set source '*' \endif
\if :{?runtime} \else \set runtime '*' \endif
\if :{?branch} \else \set branch '*' \endif
\if :{?releases} \else \set releases 'false' \endif
\if :{?runs} \else \set runs '30' \endif

WITH recent AS MATERIALIZED (
    SELECT * FROM benchgate.recent_runs(:'repo', :'branch', :'releases'::boolean, :'runs'::int)
), outcomes AS (
    SELECT source, name, runtime, began_at, sha, run_id, metric = 'error' AS failed,
           CASE metric WHEN 'error' THEN meta ->> 'error' END AS message
    FROM recent, benchgate.run_results(:'repo', id, attempt)
    WHERE (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
      AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
)
SELECT source, name, runtime,
       max(began_at) FILTER (WHERE failed) = max(began_at) AS still_failing,
       count(*) FILTER (WHERE failed) AS failures,
       (array_agg(sha ORDER BY began_at) FILTER (WHERE failed))[1] AS first_sha,
       (array_agg(sha ORDER BY began_at DESC) FILTER (WHERE failed))[1] AS last_sha,
       (array_agg(run_id ORDER BY began_at DESC) FILTER (WHERE failed))[1] AS last_run_id,
       (array_agg(message ORDER BY began_at DESC) FILTER (WHERE failed))[1] AS message
FROM outcomes
GROUP BY source, name, runtime
HAVING bool_or(failed)
ORDER BY still_failing DESC, source, name, runtime;
