-- When the machine, its image or a runtime's version changed.
-- Each job, which is a workflow and a variant, is compared with its own run before.
--
--   repo: the repository
--   branch: the branch, with * and ? as wildcards; "benchgate query" makes it the base branch
--   releases: true to take in releases, and runs with no branch, as well
--   runs: how many of the newest baseline runs of each workflow to look at
\if :{?branch} \else \set branch '*' \endif
\if :{?releases} \else \set releases 'false' \endif
\if :{?runs} \else \set runs '100' \endif

WITH recent AS MATERIALIZED (
    SELECT * FROM benchgate.recent_runs(:'repo', :'branch', :'releases'::boolean, :'runs'::int)
), setups AS (
    SELECT DISTINCT began_at, run_id, run_attempt, sha, workflow, variant, host, os_release,
           nullif(concat_ws(' ', github_image_os, github_image_version), '') AS image,
           runtime, runtime_version
    FROM recent, benchgate.run_results(:'repo', id, attempt)
), facts AS (
    SELECT began_at, run_id, run_attempt, sha, workflow, variant, what,
           string_agg(DISTINCT fact, ', ' ORDER BY fact) AS after
    FROM setups, LATERAL (VALUES ('host', host), ('image', image), ('os_release', os_release),
                                 ('version of ' || runtime, runtime_version)) f (what, fact)
    WHERE fact IS NOT NULL
    GROUP BY began_at, run_id, run_attempt, sha, workflow, variant, what
), steps AS (
    SELECT *, lag(after) OVER (PARTITION BY workflow, variant, what
                               ORDER BY began_at, run_id, run_attempt) AS before
    FROM facts
)
SELECT began_at AS run_at, sha, run_id, workflow, variant, what, before, after
FROM steps WHERE before <> after
ORDER BY began_at DESC, workflow, variant, what;
