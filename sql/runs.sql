-- The newest runs, with those that are set aside.
--
--   repo: the repository
--   branch: the branch, with * and ? as wildcards
--   set_aside: true for only the runs that are set aside
--   limit: the most rows to give
\if :{?branch} \else \set branch '*' \endif
\if :{?set_aside} \else \set set_aside 'false' \endif
\if :{?limit} \else \set limit '20' \endif

SELECT run_at, run_id, run_attempt, sha, branch, pr, workflow,
       array_to_string(hosts, ', ') AS hosts, row_count, in_baseline, set_aside_reason
FROM benchgate.perf_runs
WHERE repo = :'repo' AND benchgate.matches(branch, :'branch')
  AND (set_aside_at IS NOT NULL OR NOT :'set_aside'::boolean)
ORDER BY run_at DESC, run_id DESC, run_attempt DESC
LIMIT :'limit'::int;
