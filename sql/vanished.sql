-- Benchmarks that recent runs had and the newest one lacks.
-- Only later runs of the same workflow count as missed. A rerun of some jobs is no new run.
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
    SELECT id, attempt, run_workflow, min(began_at) OVER (PARTITION BY id) AS began_at
    FROM benchgate.recent_runs(:'repo', :'branch', :'releases'::boolean, :'runs'::int)
), last_seen AS (
    SELECT DISTINCT ON (source, name, runtime)
           source, name, runtime, workflow, began_at, sha, run_id
    FROM recent, benchgate.run_results(:'repo', id, attempt)
    WHERE (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
      AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
    ORDER BY source, name, runtime, began_at DESC
)
SELECT source, name, runtime, workflow, seen.began_at AS last_run_at, sha AS last_sha,
       seen.run_id AS last_run_id, count(DISTINCT later.id) AS runs_missed
FROM last_seen seen
JOIN recent later ON later.began_at > seen.began_at AND run_workflow IS NOT DISTINCT FROM workflow
GROUP BY source, name, runtime, workflow, seen.began_at, sha, seen.run_id
ORDER BY last_run_at DESC, source, name, runtime;
